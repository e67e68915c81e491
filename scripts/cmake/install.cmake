# Installing and packaging. The command, the Lua library and ext/ stay side by side, as they are in the build folder, and
# relative links lead to them, so that the tree can be moved.

include(CMakePackageConfigHelpers)

set(home lib/shadelua)
install(TARGETS shadelua EXPORT shadelua RUNTIME DESTINATION ${home})
install(TARGETS shadelua_library LIBRARY DESTINATION ${home})
install(TARGETS ${extensions} LIBRARY DESTINATION ${home}/ext)
# Libraries from outside the system's folders must still be found.
set_target_properties(shadelua shadelua_library ${extensions} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

set(staged ${PROJECT_BINARY_DIR}/staged)
file(MAKE_DIRECTORY ${staged})
file(CREATE_LINK ../${home}/shadelua ${staged}/shadelua SYMBOLIC)
file(CREATE_LINK ../../../${home}/shadelua.so ${staged}/shadelua.so SYMBOLIC)
install(FILES ${staged}/shadelua DESTINATION bin)
install(FILES ${staged}/shadelua.so DESTINATION lib/lua/5.4)

# A later release keeps what an earlier one did.
write_basic_package_version_file(${staged}/shadelua-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(EXPORT shadelua NAMESPACE shadelua:: FILE targets.cmake DESTINATION lib/cmake/shadelua)
install(FILES scripts/cmake/shadelua-config.cmake scripts/cmake/add_shaders.cmake ${staged}/shadelua-config-version.cmake
        DESTINATION lib/cmake/shadelua)

install(FILES README.md LICENSE DESTINATION share/doc/shadelua)
install(FILES core/bind/snapshot.d.lua DESTINATION share/doc/shadelua/core/bind) # defines a printer's tables
install(DIRECTORY docs examples DESTINATION share/doc/shadelua PATTERN out EXCLUDE)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The shadelua maintainers")
set(CPACK_PACKAGE_VENDOR shadelua)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Compiles Shade, GLSL and SPIR-V to SPIR-V, GLSL, WGSL, MSL and HLSL.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS lua-filesystem)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS lua5.4)
include(CPack)
