#ifndef QUELL_EXPORT_H_
#define QUELL_EXPORT_H_

/* Marks what libquell exports. Everything else is hidden. */
#define QUELL_API __attribute__((visibility("default")))

#endif /* QUELL_EXPORT_H_ */
