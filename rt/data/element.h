/* The replicated blocks of an array that rt_array_get has fetched. */
#ifndef RT_DATA_ELEMENT_H
#define RT_DATA_ELEMENT_H

struct rt_element_cache;

/* Both accept NULL. */
void rt_element_cache_clear(struct rt_element_cache *cache);
void rt_element_cache_free(struct rt_element_cache *cache);

#endif
