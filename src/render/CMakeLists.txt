exrink_add_library(render
  SOURCES brush_image.cpp compositor.cpp effect_passes.cpp frame_plan.cpp memory_frame.cpp motion_scale.cpp name_choice.cpp
    pass_statistics.cpp pass_views.cpp render_frame.cpp
  USES effects)
