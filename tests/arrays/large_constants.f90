! Reductions of large constant arrays run in the program, not in the compiler.
! OUTPUT: 5000000050000000 200000000 4096
program large_constants
  implicit none
  integer :: i
  integer :: sized(count([(i > 904, i = 1, 5000)]))

  print '(*(i0,:,1x))', sum([(int(i, 8), i = 1, 100000000)]), &
       sum(spread(spread(2, 1, 10000), 1, 10000)), size(sized)
end program large_constants
