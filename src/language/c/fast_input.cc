// Linked into a solution, so that its streams do not wait for C's, nor its input for its output.
#include <iostream>

namespace {
struct FastInput {
    FastInput() {
        std::ios_base::sync_with_stdio(false);
        std::cin.tie(nullptr);
    }
} fast_input;
}
