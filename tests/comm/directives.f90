! dHPF's directives for homes and shadows are accepted, and leave the answers as they are.
! PROCS: 1 2 4 7
! FLAGS: -Werror=replicated
program directives
  implicit none
  integer, parameter :: n = 13
  integer, dimension(n, n) :: u, a, b
  integer :: i, j, total
!HPF$ DISTRIBUTE u(BLOCK, BLOCK)
!HPF$ ALIGN WITH u :: a, b
!HPF$ SHADOW u(2, 2)
!HPF$ SHADOW a(2, 1)
  forall (i = 1:n, j = 1:n) u(i, j) = mod(3 * i + j * j, 11)
  a = 0
  b = 0

!HPF$ REFLECT u
  do j = 2, n
    do i = 1, n
!HPF$ ON HOME(a(i, j)) UNION HOME(a(i, j + 1))
      a(i, j) = u(i, j - 1) + 1
!HPF$ ON HOME(a(i, j)), LOCAL
      b(i, j) = u(i, j - 1) + a(i, j - 1)
    end do
  end do
  print '(13i4)', b

  do j = 1, n
    do i = 1, n
!HPF$ ON_EXT_HOME a(i, j)
      a(i, j) = 2 * u(i, j)
    end do
  end do
!HPF$ LOCAL (a) BEGIN
  b(3:n, 2:n) = a(1:n - 2, 2:n) - a(3:n, 1:n - 1)
!HPF$ END LOCAL
  print '(13i4)', b

  a = b - u
!HPF$ REFLECT (a(0:0, 1:0), a(1:0, 0:0))
  total = 0
  do j = 2, n
    do i = 2, n
!HPF$ ON EXT_HOME(b(i, j), (0, 0)), LOCAL(a) BEGIN
      b(i, j) = a(i - 1, j) * a(i, j - 1)
!HPF$ END ON
!HPF$ ON_HOME u(i, j) UNION ON_HOME u(i - 1, j)
      total = total + u(i, j)
    end do
  end do
  print '(13i5)', b, total
end program
