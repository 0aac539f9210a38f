#ifndef QUELL_EXPORT_H_
#define QUELL_EXPORT_H_

/* Marks what libquell exports. Everything else is hidden. */
#define QUELL_API __attribute__((visibility("default")))

/* Marks a function that belongs to the caller's binary, so that a struct in its signature can gain
 * fields. Inlining keeps the loader from swapping it for one built from another release's header.
 */
#define QUELL_INLINE __attribute__((always_inline))

#endif /* QUELL_EXPORT_H_ */
