#include "core/import/plans/svg/document.h"

#include "core/base/status.h"
#include "core/formats/text.h"
#include "core/import/plans/svg/gzip.h"
#include "core/import/plans/svg/values.h"
#include "core/import/uri.h"
#include "core/import/xml.h"

namespace skulk::svg {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

std::string_view PrefixOf(std::string_view name) {
  return name.substr(0, name.size() - LocalName(name).size());
}

std::string_view ReferenceOf(pugi::xml_node use) {
  if (const pugi::xml_attribute plain = use.attribute("href")) return plain.value();
  for (const pugi::xml_attribute attribute : use.attributes()) {
    if (LocalName(attribute.name()) == "href") return attribute.value();
  }
  return {};
}

// Of a processing instruction.
std::string_view PseudoAttribute(std::string_view text, std::string_view name) {
  for (const std::string_view word : SplitWords(text)) {
    if (word.starts_with(name) && word.substr(name.size()).starts_with('='))
      return Unquoted(word.substr(name.size() + 1));
  }
  return {};
}

}  // namespace

absl::StatusOr<std::unique_ptr<Document>> Document::Parse(Bundle::File file, ImportJob& job) {
  auto document = std::make_unique<Document>(file.path, job);
  document->is_main_ = file.path == job.bundle().main().path;
  std::string unpacked;
  if (IsGzip(file.bytes)) {
    SKULK_ASSIGN_OR_RETURN(unpacked, Gunzip(file.bytes, job));
    file.bytes = unpacked;
  }
  SKULK_ASSIGN_OR_RETURN(document->text_, DecodeText(file.bytes));
  SKULK_ASSIGN_OR_RETURN(document->xml_, ParseXml(document->text_));
  const pugi::xml_node root = document->root();
  if (LocalName(root.name()) != "svg")
    return InvalidArgument("its root is {}, and not svg", Quoted(root.name()));
  document->prefixes_ = {"", "svg:", PrefixOf(root.name())};
  SKULK_RETURN_IF_ERROR(document->ReadProlog(job));
  SKULK_RETURN_IF_ERROR(document->Index(root));
  return document;
}

absl::Status Document::ReadProlog(ImportJob& job) {
  const std::string_view prolog = std::string_view(text_).substr(0, root().offset_debug());
  constexpr std::string_view kEntity = "<!ENTITY";
  for (size_t at = prolog.find(kEntity); at != kNowhere; at = prolog.find(kEntity, at + 1)) {
    std::string_view rest = prolog.substr(at + kEntity.size());
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\n"), rest.size()));
    entities_.insert(rest.substr(0, rest.find_first_of(" \t\n<")));
  }
  if (!entities_.empty()) job.Remark("the XML entities that the file declares are not expanded");

  constexpr std::string_view kSheet = "<?xml-stylesheet";
  for (size_t at = prolog.find(kSheet); at != kNowhere; at = prolog.find(kSheet, at)) {
    const std::string_view text = prolog.substr(at, prolog.find("?>", at) - at);
    at += text.size();
    const std::string_view reference = PseudoAttribute(text, "href");
    const std::string_view type = PseudoAttribute(text, "type");
    if ((type.empty() || type == "text/css") && !reference.starts_with('#') &&
        PseudoAttribute(text, "alternate") != "yes" &&
        styles_.IsForScreen(PseudoAttribute(text, "media")))
      SKULK_RETURN_IF_ERROR(styles_.Import(PercentDecoded(reference), path_));
  }
  return absl::OkStatus();
}

absl::Status Document::Index(pugi::xml_node element) {
  if (const pugi::xml_attribute id = element.attribute("id")) ids_.try_emplace(id.value(), element);
  const std::string_view tag = TagOf(element);
  if (tag == "style" || tag == "defs") SKULK_RETURN_IF_ERROR(CheckEntities(element));
  if (tag == "style" && styles_.IsForScreen(element.attribute("media").value())) {
    std::string text;
    for (const pugi::xml_node child : element.children()) text += child.value();
    return styles_.Add(text, path_);
  }
  for (const pugi::xml_node child : element.children()) {
    if (child.type() == pugi::node_element) SKULK_RETURN_IF_ERROR(Index(child));
  }
  return absl::OkStatus();
}

pugi::xml_node Document::WithId(std::string_view id) const {
  const auto found = ids_.find(std::string(id));
  return found == ids_.end() ? pugi::xml_node() : found->second;
}

std::string_view Document::TagOf(pugi::xml_node node) const {
  const std::string_view name = node.name();
  return prefixes_.contains(PrefixOf(name)) ? LocalName(name) : "";
}

std::string Document::PlaceOf(pugi::xml_node node) const {
  return fmt::format("line {}{}", LineAt(text_, node.offset_debug()),
                     is_main_ ? "" : " of " + Quoted(path_));
}

absl::Status Document::CheckEntities(pugi::xml_node element) const {
  if (entities_.empty()) return absl::OkStatus();
  const auto check = [&](std::string_view text) -> absl::Status {
    for (size_t at = text.find('&'); at != kNowhere; at = text.find('&', at + 1)) {
      const std::string_view name = text.substr(at + 1, text.find_first_of(";&", at + 1) - at - 1);
      if (!entities_.contains(name)) continue;
      return InvalidArgument(
          "{}: the drawing depends on the XML entity {}, and entities are never expanded; save it "
          "again as plain SVG, or from Illustrator with presentation attributes",
          PlaceOf(element), Quoted(name));
    }
    return absl::OkStatus();
  };
  for (const pugi::xml_attribute attribute : element.attributes()) {
    const std::string_view name = attribute.name();
    const bool is_harmless = (name != LocalName(name) && LocalName(name) != "href") ||
                             name == "xmlns" || name == "requiredExtensions";
    if (!is_harmless) SKULK_RETURN_IF_ERROR(check(attribute.value()));
  }
  for (const pugi::xml_node child : element.children()) {
    if (child.type() == pugi::node_pcdata) SKULK_RETURN_IF_ERROR(check(child.value()));
  }
  return absl::OkStatus();
}

absl::StatusOr<Element> Library::RootOf(Bundle::File file) {
  std::unique_ptr<Document>& document = documents_[file.path];
  if (document == nullptr) {
    SKULK_ASSIGN_OR_RETURN(document, Document::Parse(file, job_));
  }
  return Element{document.get(), document->root()};
}

absl::StatusOr<Element> Library::TargetOf(Element use) {
  const std::string_view reference = Trim(ReferenceOf(use.node));
  const size_t hash = reference.find('#');
  Element target = {use.document};
  if (hash != 0 && !reference.empty()) {
    SKULK_ASSIGN_OR_RETURN(
        const Bundle::File file,
        job_.bundle().Open(PercentDecoded(reference.substr(0, hash)), use.document->path()));
    const absl::StatusOr<Element> root = RootOf(file);
    if (!root.ok()) return Within(Quoted(file.path) + ": ", root.status());
    target = *root;
  }
  if (hash != kNowhere) {
    target.node = target.document->WithId(reference.substr(hash + 1));
    if (target.node.empty())
      target.node = target.document->WithId(PercentDecoded(reference.substr(hash + 1)));
  }
  return target;
}

}  // namespace skulk::svg
