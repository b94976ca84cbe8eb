! Corners move only when they are read, and then without the faces that are still fresh.
! Four ranks hold 8 by 8 tiles of 8-byte elements, and the loops cover rows and columns 2 to 15.
! PROCS: 1 4
! ENV: HPF_STATS=1
!
! The star sends each rank 2 faces of 7 elements: 8 messages and 448 bytes. The diagonal read then
! gives the last rank 1 corner, and it and 2 other ranks lack nothing else but the element of each
! face that lies on row or column 1: 3 messages of 8 bytes.
! FLAGS: -Werror=replicated
! STDERR 4: messages=11 bytes=472 collectives
!
! The diagonal read sends 7 elements to each of those 2 ranks, and 6 + 6 + 1 to the last: 5 messages
! and 216 bytes.
! FLAGS: -Werror=replicated -fno-comm-elimination
! STDERR 4: messages=13 bytes=664 collectives
program corners
  implicit none
  integer, parameter :: n = 16
  real(8) :: u(n, n), v(n, n)
  integer :: i, j
!HPF$ DISTRIBUTE (BLOCK, BLOCK) :: u, v
  forall (i = 1:n, j = 1:n) u(i, j) = mod(3 * i + j * j, 11)
  v = 0
  print *, sum(u)

  forall (i = 2:n - 1, j = 2:n - 1) v(i, j) = u(i - 1, j) + u(i + 1, j) - u(i, j - 1) * u(i, j + 1)
  print *, sum(u * v)
  forall (i = 2:n - 1, j = 2:n - 1) v(i, j) = u(i - 1, j - 1)
  print *, sum(u * v)
end program
