# Builds the runtime's kernels for both chips and embeds them, so that running an operation needs no
# cross compiler.
find_program(TENSIM_RISCV_CXX riscv64-unknown-elf-g++ REQUIRED)

set(TENSIM_CORE_MACROS LLK_BRISC LLK_TRISC_UNPACK LLK_TRISC_MATH LLK_TRISC_PACK LLK_NCRISC)
set(TENSIM_KERNEL_DIR ${PROJECT_BINARY_DIR}/kernels)
file(MAKE_DIRECTORY ${TENSIM_KERNEL_DIR})

function(tensim_kernel_flags chip result)
  set(files ${PROJECT_SOURCE_DIR}/llk/boot/compile_flags.txt
            ${PROJECT_SOURCE_DIR}/llk/boot/${chip}_flags.txt)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(flags)
  foreach(file IN LISTS files)
    file(STRINGS ${file} lines)
    list(APPEND flags ${lines})
  endforeach()
  # Lines and inlined calls are all that findings need.
  set(${result} ${flags} -g1 -gno-as-loc-support PARENT_SCOPE)
endfunction()

function(tensim_kernel_object object source chip core)
  tensim_kernel_flags(${chip} flags)
  list(FILTER flags EXCLUDE REGEX "^-Wl,")
  list(GET TENSIM_CORE_MACROS ${core} macro)
  list(TRANSFORM ARGN PREPEND -D)
  # Findings name the sources wherever they are installed: see sim/job/library_root.cpp. A compiler
  # cache may make the paths relative.
  file(RELATIVE_PATH way_up ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_SOURCE_DIR})
  string(REGEX REPLACE "/$" "" way_up ${way_up})
  foreach(folder ${way_up} ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
    list(APPEND flags -fdebug-prefix-map=${folder}=/tensim-library)
  endforeach()
  add_custom_command(
    OUTPUT ${object}
    COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${TENSIM_RISCV_CXX} ${flags} -D${macro} ${ARGN}
            -I${PROJECT_SOURCE_DIR}/llk/include -I${PROJECT_SOURCE_DIR} -MD -MF ${object}.d -o
            ${object} -c ${PROJECT_SOURCE_DIR}/${source}
    DEPENDS ${PROJECT_SOURCE_DIR}/${source}
    DEPFILE ${object}.d
    VERBATIM)
endfunction()

foreach(chip blackhole wormhole)
  foreach(core RANGE 4)
    tensim_kernel_object(${TENSIM_KERNEL_DIR}/start.${chip}.${core}.o llk/boot/start.cpp ${chip}
                         ${core} TENSIM_RECORD_FINISH)
  endforeach()
endforeach()

# tensim_kernel(NAME reader|writer|compute SOURCE [FP32_DEST] [FIDELITY HiFi4] [DEFINES NAME=value...])
# SOURCE is relative to llk/kernels. Program::create_built_in_kernel takes the NAME.
function(tensim_kernel name role source)
  cmake_parse_arguments(PARSE_ARGV 3 arg FP32_DEST FIDELITY DEFINES)
  if(NOT arg_FIDELITY)
    set(arg_FIDELITY HiFi4)
  endif()
  set(fp32_dest 0)
  if(arg_FP32_DEST)
    set(fp32_dest 1)
  endif()
  set(cores_of_reader 4)
  set(cores_of_writer 0)
  set(cores_of_compute 1 2 3)
  set(entry "{\"${name}\", \"${source}\", \"${arg_DEFINES}\", KernelRole::${role}, ")
  string(APPEND entry "MathFidelity::${arg_FIDELITY}, ${fp32_dest} != 0")
  if(role STREQUAL compute)
    list(APPEND arg_DEFINES MATH_FIDELITY=${arg_FIDELITY} DST_ACCUM_MODE=${fp32_dest})
  endif()

  foreach(chip blackhole wormhole)
    tensim_kernel_flags(${chip} flags)
    string(APPEND entry ", {")
    foreach(core IN LISTS cores_of_${role})
      set(stem ${TENSIM_KERNEL_DIR}/${name}.${chip}.${core})
      set(start ${TENSIM_KERNEL_DIR}/start.${chip}.${core}.o)
      set(script ${PROJECT_SOURCE_DIR}/llk/boot/kernel.ld)
      tensim_kernel_object(${stem}.o llk/kernels/${source} ${chip} ${core} ${arg_DEFINES})
      add_custom_command(
        OUTPUT ${stem}.elf
        COMMAND ${TENSIM_RISCV_CXX} ${flags} -T ${script} -Wl,--defsym=TENSIM_CORE=${core} -o
                ${stem}.elf ${stem}.o ${start}
        DEPENDS ${stem}.o ${start} ${script}
        VERBATIM)
      set(symbol tensim_${name}_${chip}_${core})
      set_property(GLOBAL APPEND PROPERTY TENSIM_KERNEL_ELFS ${stem}.elf)
      set_property(GLOBAL APPEND_STRING PROPERTY TENSIM_KERNEL_FILES
                   "EMBED(${symbol}, \"${stem}.elf\")\n")
      string(APPEND entry "CONTENTS(${symbol}), ")
    endforeach()
    string(APPEND entry "}")
  endforeach()
  set_property(GLOBAL APPEND_STRING PROPERTY TENSIM_KERNEL_TABLE "${entry}},\n")
endfunction()

# Call this once, after every tensim_kernel and from the same folder.
function(tensim_embed_kernels target)
  get_property(elfs GLOBAL PROPERTY TENSIM_KERNEL_ELFS)
  get_property(files GLOBAL PROPERTY TENSIM_KERNEL_FILES)
  get_property(table GLOBAL PROPERTY TENSIM_KERNEL_TABLE)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/built_in_kernels.cpp)
  configure_file(${PROJECT_SOURCE_DIR}/runtime/program/built_in_kernels.cpp.in ${source} @ONLY)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${elfs}")
  add_library(${target} STATIC ${source})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  # A compiler cache does not see the files that the assembler includes.
  set_target_properties(${target} PROPERTIES CXX_COMPILER_LAUNCHER "")
endfunction()
