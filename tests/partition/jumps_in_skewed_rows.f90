! The body of a recurrence along rows is written out twice, and with it the labels of its jumps.
! PROCS: 1 2 3
! FLAGS: -fno-vectorise -Werror=replicated
program jumps_in_skewed_rows
  implicit none
  integer, parameter :: n = 25, m = 33
  real(8) :: a(n,m), x
  integer :: i, j
!HPF$ DISTRIBUTE a(BLOCK,BLOCK)

  forall (i = 1:n, j = 1:m) a(i,j) = mod(4*i + 35*j, 97)
  print *, sum(a)
  do j = 1, m
    do i = 2, n
      x = a(i-1,j) + a(i,j)
      do while (x > 20)
        x = x - 13
      end do
      a(i,j) = x
    end do
  end do
  print '(25f4.0)', a
end program
