! Two kernels that share a private scalar. The second reads, mirrored, what an earlier nest wrote,
! so that nest cannot be fused with the first.
! PROCS: 1 2 4
! FLAGS: -Werror=replicated
program linked_windows
  implicit none
  integer, parameter :: n = 19, m = 20
  integer :: b(n,m), c(n,m), d(n,m), e(n,m), i, j, t
!HPF$ DISTRIBUTE (BLOCK,BLOCK) :: b, c, d, e

  forall (i = 1:n, j = 1:m) c(i,j) = mod(i * j, 7)
  b = 1; d = -1; e = 0
  print *, sum(c + b + d + e)
  do j = 1, m
    do i = 1, n
      d(i,j) = 3*i + j
    end do
  end do
  do j = 1, m
    do i = 1, n - 2
      b(i,j) = c(i+2,j) + d(i,j)
    end do
    do i = 1, n
      t = b(i,j)**2 + c(i,j)
      e(i,j) = t
      c(i,j) = t + d(i,m+1-j)
    end do
  end do
  print '(19i6)', b, c, e
end program
