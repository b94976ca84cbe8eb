! Inner loops around a point and along a row of a matrix, which run in blocks of vectors.
! PROCS: 1 2 3
! FLAGS: -Werror=replicated -O1
! ENV: HPF_GRAIN=2
! DUMP cp: kernel at line 20: vectors along x
! DUMP c: n_lanes
program neighbourhoods
  implicit none
  integer, parameter :: n = 91, m = 12
  integer :: p(n,m), q(n,m), w(-2:2,-1:3), y(n), x(m), i, j, k, step, most
  integer :: a(n,m)
!HPF$ DISTRIBUTE (BLOCK,BLOCK) :: p, q
!HPF$ DISTRIBUTE a(BLOCK,*)
!HPF$ ALIGN y(i) WITH a(i,*)

  forall (i = 1:n, j = 1:m) p(i,j) = mod(i * j + j, 29)
  forall (i = -2:2, j = -1:3) w(i,j) = mod(i + 3 * j + 9, 4)
  q = 1
  do step = 1, 5
    do j = 2, m - 3
      do i = 3, n - 2
        q(i,j) = mod(sum(w * p(i-2:i+2,j-1:j+3)), 1009)
      end do
    end do
    p = q
  end do
  print '(13i6)', p
  do j = 1, m
    do i = 5, n - 1
      most = 0
      do k = i - 4, i + 1
        most = max(most, p(k,j))
      end do
      q(i,j) = most + k
    end do
  end do
  print '(13i6)', q
  a = q
  x = [(j * j, j = 1, m)]
  y = 0
  do j = 1, m
    y = y + a(:,j) * x(j)
  end do
  print '(10i8)', y, sum(y)
end program neighbourhoods
