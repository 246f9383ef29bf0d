// librsvg reads the SVG, and Cairo writes the PDF or the PNG.
//
// They are loaded when first called. With the fifty libraries that they bring, linking them would
// nearly double the time that every command takes to start.
#include "output/pictures/librsvg.hpp"

#include <cairo-pdf.h>
#include <dlfcn.h>
#include <librsvg/rsvg.h>
#include <boost/crc.hpp>

#include <algorithm>
#include <cmath>
#include <memory>

#include "base/diagnostic.hpp"

namespace weft::output {
namespace {

constexpr double svg_pixels_an_inch = 96;

[[noreturn]] void fail_drawing(std::string_view reason) {
  fail(Code{"cannot-write"}, {}, "cannot make a PDF or PNG of the picture: {}", reason);
}

void* librsvg_symbol(const char* name) {
  static void* const library = dlopen("librsvg-2.so.2", RTLD_LAZY);
  void* const symbol = library != nullptr ? dlsym(library, name) : nullptr;
  if (symbol == nullptr) fail_drawing("librsvg (the package librsvg2-2) cannot be loaded");
  return symbol;
}

/// A function of librsvg, or of a library that it links, with the type that its header gives.
#define LOADED(function) reinterpret_cast<decltype(&(function))>(librsvg_symbol(#function))

template <class Object, class Release>
std::unique_ptr<Object, Release> owned(Object* object, Release release) {
  return {object, release};
}

void check_librsvg(GError* problem) {
  if (problem != nullptr) fail_drawing(owned(problem, LOADED(g_error_free))->message);
}

void check_cairo(cairo_status_t status) {
  if (status != CAIRO_STATUS_SUCCESS) fail_drawing(LOADED(cairo_status_to_string)(status));
}

cairo_status_t append_bytes(void* bytes, const unsigned char* more, unsigned count) {
  static_cast<std::string*>(bytes)->append(reinterpret_cast<const char*>(more), count);
  return CAIRO_STATUS_SUCCESS;
}

/// Fills `width` by `height` of the surface's units.
void render(RsvgHandle* picture, cairo_surface_t* surface, double width, double height) {
  const auto cairo = owned(LOADED(cairo_create)(surface), LOADED(cairo_destroy));
  const RsvgRectangle whole{0, 0, width, height};
  GError* problem = nullptr;
  LOADED(rsvg_handle_render_document)(picture, cairo.get(), &whole, &problem);
  check_librsvg(problem);
}

/// The size is in inches, as it is for a PNG.
std::string pdf_of(RsvgHandle* picture, double width, double height) {
  constexpr double points = 72;
  std::string bytes;
  const auto surface = owned(LOADED(cairo_pdf_surface_create_for_stream)(
                                 append_bytes, &bytes, width * points, height * points),
                             LOADED(cairo_surface_destroy));
  // Without a date, the same picture is the same file.
  LOADED(cairo_pdf_surface_set_metadata)(surface.get(), CAIRO_PDF_METADATA_CREATE_DATE, "");
  render(picture, surface.get(), width * points, height * points);
  LOADED(cairo_surface_finish)(surface.get());
  check_cairo(LOADED(cairo_surface_status)(surface.get()));
  return bytes;
}

/// What publishers ask of line art, at the size of a figure in a paper. Larger pictures get less.
double dots_an_inch(double width, double height) {
  constexpr double most_dots = 64e6;
  constexpr double longest_side = 32'000;  // Cairo's limit, nearly.
  return std::min({width * height <= 20 ? 600.0 : 300.0, std::sqrt(most_dots / (width * height)),
                   longest_side / std::max(width, height)});
}

std::string big_endian(std::uint32_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16),
          static_cast<char>(number >> 8), static_cast<char>(number)};
}

/// The chunk from which a typesetter takes a PNG's size on paper. Cairo writes none.
std::string resolution_chunk(double dots) {
  const std::string a_metre = big_endian(static_cast<std::uint32_t>(std::lround(dots / 0.0254)));
  const std::string chunk = "pHYs" + a_metre + a_metre + '\1';
  boost::crc_32_type sum;
  sum.process_bytes(chunk.data(), chunk.size());
  return big_endian(9) + chunk + big_endian(sum.checksum());
}

std::string png_of(RsvgHandle* picture, double width, double height) {
  constexpr std::size_t header_bytes = 33;
  const double dots = dots_an_inch(width, height);
  const int across = static_cast<int>(std::lround(width * dots));
  const int down = static_cast<int>(std::lround(height * dots));
  const auto surface = owned(LOADED(cairo_image_surface_create)(CAIRO_FORMAT_ARGB32, across, down),
                             LOADED(cairo_surface_destroy));
  render(picture, surface.get(), across, down);
  std::string bytes;
  check_cairo(LOADED(cairo_surface_write_to_png_stream)(surface.get(), append_bytes, &bytes));
  return bytes.insert(header_bytes, resolution_chunk(dots));
}

}  // namespace

std::string render_svg(std::string_view svg, Rendering format) {
  GError* problem = nullptr;
  const auto picture = owned(LOADED(rsvg_handle_new_from_data)(
                                 reinterpret_cast<const guint8*>(svg.data()), svg.size(), &problem),
                             LOADED(g_object_unref));
  check_librsvg(problem);
  double width = 0;
  double height = 0;
  LOADED(rsvg_handle_set_dpi)(picture.get(), svg_pixels_an_inch);
  LOADED(rsvg_handle_get_intrinsic_size_in_pixels)(picture.get(), &width, &height);
  return (format == Rendering::pdf ? pdf_of : png_of)(picture.get(), width / svg_pixels_an_inch,
                                                      height / svg_pixels_an_inch);
}

#undef LOADED

}  // namespace weft::output
