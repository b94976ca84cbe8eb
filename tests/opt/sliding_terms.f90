! Terms that a row uses at several points are computed once, unless the loop changes what they read.
! PROCS: 1 4
! FLAGS: -O1 -Werror=replicated
! DUMP c: rt_vf64 slid
! DUMP c: rt_vf32x2 slid
program sliding_terms
  implicit none
  integer, parameter :: n = 45, m = 44
  real(8) :: a(n,m), b(n,m), w
  real :: f(m,n), g(m,n)
!HPF$ DISTRIBUTE (BLOCK,BLOCK) :: a, b, f, g
  integer :: i, j

  forall (i = 1:n, j = 1:m) a(i,j) = mod(i*i + 3*j*i, 17)
  f = real(transpose(a))
  b = 0
  g = 0
  w = 2 + command_argument_count()
  forall (i = 3:n-2, j = 2:m-1) b(i,j) = (a(i-2,j-1) + w*a(i-2,j) + a(i-2,j+1)) &
       - 3*(a(i+1,j-1) + w*a(i+1,j) + a(i+1,j+1))*(a(i+2,j-1) + w*a(i+2,j) + a(i+2,j+1)) &
       + (a(i,j)*a(i+1,j) - a(i-1,j+1))*(a(i-1,j)*a(i,j) - a(i-2,j+1))
  print '(9f8.0)', b
  forall (i = 2:m-1, j = 2:n-1) g(i,j) = (f(i-1,j-1) + f(i-1,j) + f(i-1,j+1)) &
       - 2*(f(i+1,j-1) + f(i+1,j) + f(i+1,j+1))
  print '(11f7.0)', g
  do j = 4, m
    do i = 2, n - 1
      a(i,j) = (a(i-1,j-1) - a(i-1,j-2) + a(i-1,j-3)) - (a(i+1,j-1) - a(i+1,j-2) + a(i+1,j-3))
    end do
  end do
  print '(9f10.0)', a(:,m)
end program sliding_terms
