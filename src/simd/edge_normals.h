#pragma once

// A filtered normal that mixes two faces lies on the chord between their unit normals. Extending it along that chord to
// the unit sphere recovers the face that covers most of the pixel, and the distance gives the other's coverage.

#include "simd/edge_steps.h"

namespace exrink::kernel {
namespace {

/// The normals along a pair's line.
struct NormalProfile {
  Floats scale;                    ///< Gives the longest normal of the line the length 1.
  Steps<Vectors, -2, 3> stored;    ///< Scaled.
  Steps<Vectors, -1, 2> faces;     ///< The normal of the surface at each pixel's center; 0 for background.
  Steps<Floats, -1, 2> variances;  ///< Of the normals within each pixel.
};

template <bool kDown>
inline NormalProfile load_normal_profile(const PairReader<kDown>& pairs) {
  constexpr float kMaxShift = 1.5F;  // A normal that is short for another reason stays as it is.
  NormalProfile profile;
  auto& stored = profile.stored;
  Floats max_square(4e-4F);  // Shorter normals are denoiser noise.
  for (int step = -2; step <= 3; ++step) {
    stored[step] = pairs.read_normal(step);
    max_square = lane_max(max_square, square(stored[step]));
  }
  profile.scale = divide(1.0F, lane_sqrt(max_square));
  for (Vectors& normal : stored.values) normal = normal * profile.scale;

  Steps<Vectors, -2, 2> differences;
  Steps<Floats, -2, 2> squares;
  for (int i = -2; i <= 2; ++i) {
    differences[i] = stored[i + 1] - stored[i];
    squares[i] = square(differences[i]);
  }

  // Solves |normal - shift * chord| = 1 for the smaller shift. With a loop of their own, the square roots overlap.
  Steps<Vectors, -1, 2> chords;
  Steps<Floats, -1, 2> chord_squares;
  Steps<Floats, -1, 2> projections;
  Steps<Floats, -1, 2> shifts;
  for (int step = -1; step <= 2; ++step) {
    chords[step] = select(squares[step] > squares[step - 1], differences[step], stored[step - 1] - stored[step]);
    chord_squares[step] = lane_max(squares[step], squares[step - 1]);
    projections[step] = dot(stored[step], chords[step]);
    profile.variances[step] = lane_max(1.0F - square(stored[step]), 0.0F);
  }
  for (int step = -1; step <= 2; ++step) {
    const Floats projection = projections[step];
    const Floats root = lane_sqrt(projection * projection + chord_squares[step] * profile.variances[step]);
    shifts[step] = (projection + select(projection < 0.0F, root, -root)) * divide(1.0F, chord_squares[step] + 1e-12F);
  }
  for (int step = -1; step <= 2; ++step)
    profile.faces[step] = stored[step] - chords[step] * lane_clamp(shifts[step], -kMaxShift, kMaxShift);
  return profile;
}

}  // namespace
}  // namespace exrink::kernel
