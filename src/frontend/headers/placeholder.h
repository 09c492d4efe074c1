/* The type of whatever a missing header would have declared. It converts to and from as much as it can. */
#ifndef CLLINT_PLACEHOLDER
#define CLLINT_PLACEHOLDER
#if !defined(__cplusplus)
typedef enum cllint_unknown { cllint_unknown_value } cllint_unknown;
#elif __cplusplus < 201103L
struct cllint_unknown {};
#else
struct cllint_unknown {
    cllint_unknown() = default;
    template <class First, class... Rest> cllint_unknown(const First &, const Rest &...);
    template <class To> operator To() const;
};
#endif
#endif
