// What tells one failure from another. Reports are duplicates only when that is equal, so a message that is the same
// for everyone has none.
#pragma once

#include <string_view>

#include "triage/conversation.h"

namespace culprit::triage {

// Sets the answer's reference and search words, where it can have them. The case has a signature.
void AddReference(Case& item, std::string_view title);

}  // namespace culprit::triage
