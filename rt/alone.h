/* Calls of foreign procedures on rank 0 alone:
 *
 *     if (rt_alone_begin())
 *         foreign(&x);
 *     rt_alone_end();
 *     rt_adopt(&x, sizeof x);
 *
 * In between rank 0 counts as the only rank, so that the procedure may call back and do I/O. If it
 * ends the program, the other ranks end too. All these functions are collective.
 */
#ifndef RT_ALONE_H
#define RT_ALONE_H

#include <stdbool.h>
#include <stdint.h>

bool rt_alone_begin(void);
void rt_alone_end(void);
/* The same with every rank on its own, each counting as rank 0, for a local procedure. */
void rt_apart_begin(void);
void rt_apart_end(void);
/* For a rank that ends the program: if it is apart, it no longer is. Return whether it was. */
bool rt_apart_abandon(void);
bool rt_is_apart(void);
/* This rank's number, and how many there are, even while it is on its own. Not collective. */
int rt_intrinsic_my_processor(void);
int rt_n_processors(void);

/* For rt_finish: if this rank is alone, have the others finish with it. */
void rt_alone_abandon(void);

/* Give all ranks the bytes that rank 0 has, and return whether that changed them. Equal bytes are
 * not written, so they may be a constant. "data" may be NULL.
 */
bool rt_adopt(void *data, int64_t size);

#endif
