! Stencils that cannot be fused follow one another through a tile. HPF_GRAIN forces that on small ones.
! PROCS: 1 2 4
! FLAGS: -Werror=replicated
! ENV: HPF_GRAIN=2
! DUMP cp: chained
program chains
  implicit none
  integer, parameter :: n = 37, m = 30
  integer :: a(n, m), b(n, m), c(n, m), p(n, 22, 24), q(0:n, 22, 25), v(300), w(300), i, j, k, step, total
!HPF$ DISTRIBUTE a(BLOCK, BLOCK)
!HPF$ ALIGN WITH a :: b, c
!HPF$ DISTRIBUTE q(*, BLOCK, BLOCK)
!HPF$ ALIGN p(i, j, k) WITH q(i, j, k + 1)
!HPF$ DISTRIBUTE v(CYCLIC(40))
!HPF$ ALIGN w(i) WITH v(i)
  forall (i = 1:n, j = 1:m) a(i, j) = mod(i * j + 3 * i, 23)
  forall (i = 0:n, j = 1:22, k = 1:25) q(i, j, k) = mod(i * k + 5 * j, 19)
  forall (i = 1:300) v(i) = mod(i * i, 29)
  b = 0
  p = 1
  do step = 1, 3
    b(2:n - 1, 3:m - 1) = mod(a(1:n - 2, 3:m - 1) + 2 * a(3:n, 1:m - 3) + 3 * a(2:n - 1, 4:m), 101)
    b(1, :) = b(n - 1, :)
    b(:, m) = b(:, 3)
    a(:, 1:m - 1) = mod(a(:, 1:m - 1) + b(:, 2:m), 103)
    c = mod(cshift(a, 1, 1) + 5 * cshift(b, -1, 2), 107)
    a(20, 11) = step
    a(2:n, :) = mod(a(2:n, :) + c(1:n - 1, :), 109)
    total = sum(a(:, 2:) * c(:, :m - 1))
    print *, total

    p(:, 2:, :) = mod(p(:, 2:, :) + q(1:, :21, 2:) + 2 * q(:n - 1, 2:, :24), 113)
    q(1:, :21, 2:24) = mod(q(1:, :21, 2:24) + p(:, 2:, 2:) + 3 * p(:, :21, :23), 127)
    print *, sum(p(:, :, 2:) * q(1:, :, :23))

    w(2:299) = v(1:298) + 2 * v(3:300)
    v(2:299) = mod(w(2:299), 131)
  end do
  print '(37i4)', a, b, v
end program
