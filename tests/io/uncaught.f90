! An error that END= does not catch ends all ranks, after the output so far.
! EXIT: 2
! STDERR: (unit = 10, file = 'words.txt')
! STDERR: Fortran runtime error: Bad integer for item 1 in list input
program uncaught
  implicit none
  integer :: i

  open (10, file='words.txt')
  write (10, *) 'word'
  rewind 10
  print *, 'before'
  read (10, *, end=10) i
10 print *, 'after'
end program uncaught
