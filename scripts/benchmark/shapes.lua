-- The workload of scripts/workload.py, arranged in each of the ways in which a source grows.
local shapes = {}

---@alias shadelua.bench.Files table<string, string> the text of each module, by name; the root is `main`

local FUNCTION = "fun light(%d+)%(p: f32x3, rough: f32%) f32x3 (%b{})\n"
local CALL = "p = light(%d+)%(p, ([%d.]+)%);"

---@param workload string
---@return shadelua.bench.Files
function shapes.functions(workload)
  return { main = workload }
end

---Each function's body stands in the entry point, in place of its call.
---@param workload string
---@return shadelua.bench.Files
function shapes.one_function(workload)
  local bodies = {}
  local rest = workload:gsub(FUNCTION, function(number, body)
    bodies[number] = body:sub(2):gsub("return", "p =")
    return ""
  end)
  return {
    main = rest:gsub(CALL, function(number, rough)
      return ("{\n    val rough = p.x * %s;%s"):format(rough, bodies[number])
    end),
  }
end

---Each function is a module, which the root imports.
---@param workload string
---@return shadelua.bench.Files
function shapes.modules(workload)
  local files = {}
  files.main = workload:gsub(FUNCTION, function(number, body)
    files["part" .. number] = ("pub fun light%s(p: f32x3, rough: f32) f32x3 %s\n"):format(number, body)
    return ("use part%s.{light%s};\n"):format(number, number)
  end)
  return files
end

---WebGL 2 has no compute stage, so it gets the same code in a fragment stage.
---@param workload string
---@return string
function shapes.as_fragment_stage(workload)
  return (workload:gsub("#%[storage", "#[uniform")
    :gsub('#%[builtin%("global_invocation"%)%]', "#[output(0)] var colour: f32x4; #[input(0)]")
    :gsub('#%[stage%("compute"%)%] #%b[]', '#[stage("fragment")]')
    :gsub("data%.v%[id%.x%] =", "colour ="))
end

return shapes
