cmake_minimum_required(VERSION 3.12)
project(outside CXX)

find_package(PkgConfig REQUIRED)
pkg_check_modules(QUELL REQUIRED IMPORTED_TARGET quell)

add_executable(from_cpp ../from_cpp.cc)
target_compile_features(from_cpp PRIVATE cxx_std_20)
target_link_libraries(from_cpp PRIVATE PkgConfig::QUELL)
