#include "ext/glslang/front_end.h"

#include "ext/glslang/guard.h"

#include <deque>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

// In the order of EShLanguage.
const char *const glsl_stage_names[GLSL_STAGE_COUNT + 1] = {"vertex",
                                                            "tessellation_control",
                                                            "tessellation_evaluation",
                                                            "geometry",
                                                            "fragment",
                                                            "compute",
                                                            "ray_generation",
                                                            "intersection",
                                                            "any_hit",
                                                            "closest_hit",
                                                            "miss",
                                                            "callable",
                                                            "task",
                                                            "mesh",
                                                            nullptr};
static_assert(static_cast<int>(EShLangCount) == GLSL_STAGE_COUNT && EShLangMesh == GLSL_STAGE_COUNT - 1);

struct GlslResult {
    bool has_succeeded = false;
    std::string log;
    std::vector<std::string> outputs;
};

namespace {

class Includer : public glslang::TShader::Includer {
  public:
    Includer(const GlslRequest &asked, Guard &watcher) : request(asked), guard(watcher) {}

    IncludeResult *includeLocal(const char *wanted, const char *includer, size_t depth) override {
        return find(wanted, includer, true, depth);
    }

    IncludeResult *includeSystem(const char *wanted, const char *includer, size_t depth) override {
        return find(wanted, includer, false, depth);
    }

    void releaseInclude(IncludeResult *result) override {
        if (result) delete static_cast<std::string *>(result->userData);
        delete result;
    }

  private:
    // A file that includes itself twice would otherwise go on for 2 to the power of this many times.
    static constexpr size_t DEEPEST = 64;
    static constexpr size_t MOST = 10000;

    IncludeResult *find(const char *wanted, const char *includer, bool is_local, size_t depth) {
        is_too_deep |= depth > DEEPEST;
        if (is_too_deep) return result_of("", "includes are nested too deeply");
        if (count > MOST) return result_of(includer, ""); // one error is enough
        if (count == MOST) {
            count += !is_local; // glslang asks again, as for `<name>`, before it gives up
            return result_of("", "there are more than " + std::to_string(MOST) + " includes");
        }
        IncludeResult *result = nullptr;
        guard.with_caller([&] {
            GlslText name, text;
            if (request.include && request.include(request.context, wanted, includer, is_local, &name, &text)) {
                result = result_of({name.bytes, name.length}, {text.bytes, text.length});
                count++;
            }
        });
        return result;
    }

    // With no name, the text is why it failed.
    static IncludeResult *result_of(const std::string &name, std::string text) {
        auto *kept = new std::string(std::move(text));
        return new IncludeResult(name, kept->data(), kept->size(), kept);
    }

    const GlslRequest &request;
    Guard &guard;
    size_t count = 0;
    bool is_too_deep = false;
};

// glslang keeps pointers to the text's length and name, so they live with the shader.
struct Shader {
    Shader(const GlslUnit &unit, const GlslRequest &request)
        : shader(static_cast<EShLanguage>(unit.stage)), length(static_cast<int>(unit.text.length)) {
        int minor = request.spirv_minor;
        auto client = minor >= 6   ? glslang::EShTargetVulkan_1_3
                      : minor >= 5 ? glslang::EShTargetVulkan_1_2
                      : minor >= 1 ? glslang::EShTargetVulkan_1_1
                                   : glslang::EShTargetVulkan_1_0;
        shader.setStringsWithLengthsAndNames(&unit.text.bytes, &length, &unit.name, 1);
        shader.setPreamble(unit.preamble);
        shader.setEnvInput(glslang::EShSourceGlsl, shader.getStage(), glslang::EShClientVulkan, 100);
        shader.setEnvClient(glslang::EShClientVulkan, client);
        shader.setEnvTarget(glslang::EShTargetSpv,
                            static_cast<glslang::EShTargetLanguageVersion>(1 << 16 | minor << 8));
        if (!request.loose_block) return;
        shader.setEnvInputVulkanRulesRelaxed();
        shader.setAutoMapBindings(true);
        shader.setAutoMapLocations(true);
        shader.setGlobalUniformBlockName(request.loose_block);
        shader.setGlobalUniformSet(0);
        shader.setGlobalUniformBinding(request.loose_binding);
    }

    glslang::TShader shader;
    int length;
};

// The limits are for the target to set, so those of glslang's sample device are raised.
TBuiltInResource make_resources() {
    TBuiltInResource resources = *GetDefaultResources();
    resources.maxComputeWorkGroupSizeZ = resources.maxComputeWorkGroupSizeX;
    resources.maxAtomicCounterBindings = 64;
    return resources;
}

constexpr int DEFAULT_VERSION = 450;
constexpr auto MESSAGES =
    static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | EShMsgDebugInfo | EShMsgCascadingErrors);

std::string generate(const glslang::TIntermediate &intermediate, std::string &log) {
    glslang::SpvOptions options;
    options.generateDebugInfo = true;
    spv::SpvBuildLogger logger;
    std::vector<unsigned> words;
    glslang::GlslangToSpv(intermediate, words, &logger, &options);
    log += logger.getAllMessages();
    return {reinterpret_cast<const char *>(words.data()), words.size() * sizeof(unsigned)};
}

// The linker wants stages to agree on every location, binding and precision. Drivers do not, and neither do we.
bool only_qualifiers_differ(const char *log) {
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        bool is_mild = line.find("qualifier") != std::string::npos && line.find("must match") != std::string::npos;
        if (line.rfind("ERROR", 0) == 0 && !is_mild) return false;
    }
    return true;
}

bool run(const GlslRequest &request, GlslResult &result, Guard &guard) {
    // Never finalised: the tables of built-ins are what makes a second compile fast.
    static const bool is_ready = glslang::InitializeProcess();
    static const TBuiltInResource resources = make_resources();
    if (!is_ready) return false;

    std::vector<std::unique_ptr<Shader>> shaders;
    glslang::TProgram program; // must go before its shaders do
    for (int i = 0; i < request.unit_count; i++) {
        glslang::TShader &shader = shaders.emplace_back(std::make_unique<Shader>(request.units[i], request))->shader;
        Includer includer(request, guard);
        bool is_sound = request.only_preprocesses
                            ? shader.preprocess(&resources, DEFAULT_VERSION, ENoProfile, false, false, MESSAGES,
                                                &result.outputs.emplace_back(), includer)
                            : shader.parse(&resources, DEFAULT_VERSION, false, MESSAGES, includer);
        result.log += shader.getInfoLog();
        if (!is_sound) return false;
        program.addShader(&shader);
    }
    if (request.only_preprocesses) return true;
    bool is_linked = program.link(MESSAGES);
    if (!is_linked && !only_qualifiers_differ(program.getInfoLog())) {
        result.log += program.getInfoLog();
        return false;
    }
    for (const auto &shader : shaders) {
        result.outputs.push_back(generate(*program.getIntermediate(shader->shader.getStage()), result.log));
    }
    return true;
}

// A request with its own copy of each text, since the work may outlast the caller's.
class Job {
  public:
    explicit Job(const GlslRequest &asked) : request(asked) {
        for (int i = 0; i < request.unit_count; i++) {
            GlslUnit &unit = request.units[i];
            unit.name = keep(unit.name);
            unit.preamble = keep(unit.preamble);
            unit.text.bytes = keep({unit.text.bytes, unit.text.length});
        }
        if (request.loose_block) request.loose_block = keep(request.loose_block);
    }

    GlslRequest request;
    GlslResult result;

  private:
    const char *keep(std::string text) {
        return texts.emplace_back(std::move(text)).c_str();
    }

    std::deque<std::string> texts;
};

} // namespace

GlslResult *glsl_run(const GlslRequest *request, GlslOverrun *overrun) try {
    auto job = std::make_shared<Job>(*request);
    *overrun = Guard::run([job](Guard &guard) { job->result.has_succeeded = run(job->request, job->result, guard); });
    return *overrun == GLSL_WITHIN_LIMITS ? new GlslResult(std::move(job->result)) : nullptr;
} catch (...) { // no exception may cross into C
    *overrun = GLSL_OUT_OF_MEMORY;
    return nullptr;
}

bool glsl_has_succeeded(const GlslResult *result) {
    return result->has_succeeded;
}

GlslText glsl_log(const GlslResult *result) {
    return {result->log.data(), result->log.size()};
}

GlslText glsl_output(const GlslResult *result, int unit) {
    const std::string &output = result->outputs[unit];
    return {output.data(), output.size()};
}

void glsl_free(GlslResult *result) {
    delete result;
}
