# cmake -B build -DCMAKE_PREFIX_PATH=WHERE_GPUSYNC_IS_INSTALLED && cmake --build build && build/beamformer
cmake_minimum_required(VERSION 3.24)
set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build")
set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "The GPUs to build for")
project(beamformer LANGUAGES C CUDA)

find_package(gpusync CONFIG REQUIRED)

add_executable(beamformer main.c serve.cu)
target_link_libraries(beamformer PRIVATE gpusync::gpusync)
