/* Running out of memory on purpose. The linker sends our own malloc and calloc through here. */
#ifndef STELE_TESTS_UNIT_SHORTAGE_H
#define STELE_TESTS_UNIT_SHORTAGE_H

/* So many more succeed, and then one fails. Returns how many were left of the last allowance. */
int shortage_after(int allocations);

#endif
