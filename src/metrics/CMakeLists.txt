exrink_add_library(metrics
  SOURCES beauty_layer.cpp compare_options.cpp compare_sources.cpp difference.cpp flip.cpp flip_inputs.cpp
    implied_channels.cpp noise_cells.cpp noise_metric.cpp noise_text.cpp noise_windows.cpp pair_rows.cpp pairing.cpp patches.cpp
    shift_evidence.cpp
  USES aov)
