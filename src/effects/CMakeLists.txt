exrink_add_library(effects
  SOURCES effect_stack.cpp registry.cpp resolve_look.cpp tap_renderer.cpp
  USES blur)

# The registry. Each row is a file NAME.cpp that defines define_NAME(). An effect's default method comes first.
set(effects
  edges
  outline
  glow
  ghost
  edges_scharr
  outline_sum
  outline_smoothstep
  glow_spiral
  ghost_mask
)

foreach(effect IN LISTS effects)
  target_sources(exrink_effects PRIVATE ${effect}.cpp)
  string(APPEND EXRINK_EFFECT_DECLARATIONS "EffectDefinition define_${effect}();\n")
  string(APPEND EXRINK_EFFECT_ROWS "define_${effect}(), ")
endforeach()
configure_file(registry_rows.cpp.in registry_rows.cpp @ONLY)
target_sources(exrink_effects PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/registry_rows.cpp")
