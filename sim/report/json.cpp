#include "report/json.hpp"

#include <nlohmann/json.hpp>

namespace weft::report {
namespace {

using Document = nlohmann::ordered_json;

struct ToDocument {
  Document operator()(const auto& scalar) const { return scalar; }

  Document operator()(const Json::List& items) const {
    Document list = Document::array();
    for (const Json& item : items) list.push_back(std::visit(*this, item.value()));
    return list;
  }

  Document operator()(const Json::Object& members) const {
    Document object = Document::object();
    for (const auto& [key, member] : members) object[key] = std::visit(*this, member.value());
    return object;
  }
};

}  // namespace

void Json::add(std::string key, Json member) {
  std::get<Object>(value_).emplace_back(std::move(key), std::move(member));
}

std::string Json::text() const {
  return std::visit(ToDocument{}, value_).dump(2, ' ', false, Document::error_handler_t::replace) +
         '\n';
}

std::string Json::compact_text() const {
  return std::visit(ToDocument{}, value_).dump(-1, ' ', false, Document::error_handler_t::replace);
}

}  // namespace weft::report
