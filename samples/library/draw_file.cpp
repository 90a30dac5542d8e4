// Does what `exrink draw INPUT -o OUTPUT --look toon` does.

#include <exrink/render.h>

#include <print>

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::println(stderr, "usage: draw_file INPUT OUTPUT");
    return 2;
  }
  const auto renderer = exrink::Renderer::create(exrink::Context::create().value(), exrink::load_look("toon").value());
  const exrink::RenderReport report = renderer.value().draw_file(argv[1], argv[2]).value();
  for (const exrink::Message& warning : report.warnings) std::println(stderr, "warning: {}", warning.format_text());
} catch (const std::bad_expected_access<exrink::Error>& failure) {
  std::println(stderr, "error: {}", failure.error().what());
  return 1;
}
