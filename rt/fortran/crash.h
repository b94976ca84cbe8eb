/* The signals that a faulty program draws. */
#ifndef RT_FORTRAN_CRASH_H
#define RT_FORTRAN_CRASH_H

/* Make each of them end all ranks as any failure does, with the status that a shell would give. */
void rt_crash_catch(void);

#endif
