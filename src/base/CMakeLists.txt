exrink_add_library(base
  SOURCES arena.cpp cpu_count.cpp error.cpp files.cpp hash.cpp input_file.cpp overwrite_guard.cpp runtime.cpp text.cpp
  LINKS TBB::tbb)

if(EXRINK_SANITIZE MATCHES "thread")
  set_source_files_properties(runtime.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread
                              COMPILE_DEFINITIONS EXRINK_THREAD_SANITIZED)
endif()
