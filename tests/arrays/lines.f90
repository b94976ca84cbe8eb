! Reductions along distributed axes, locations in one pass, shifts by lines, and matrix times vector.
! PROCS: 1 4
! FLAGS: -O1 -Werror=replicated
program lines
  implicit none
  integer, parameter :: m = 75, n = 70
  real(8) :: a(m,n), b(m,n), x(m), y(n), plain(m,n), columns(m,n), zero
  complex :: z(m,n)
  integer :: k(m,n), shifts(n), i, j, by
!HPF$ DISTRIBUTE (BLOCK,BLOCK) :: a, b, z, k
!HPF$ DISTRIBUTE columns(*,BLOCK)
!HPF$ DISTRIBUTE (BLOCK) :: x, y, shifts

  forall (i = 1:m, j = 1:n) k(i,j) = mod(7*i + j*j, 31) - 9
  zero = 0
  a = k/4d0
  z = cmplx(k, 2 - k)
  x = sum(a, 2, k > 0)
  y = maxval(a, 1, k > 20)
  print *, x(::9), y(::9), sum(z(:,:n:2), 1), product(sign(1, k(:8,:)), 2), iany(k(:,:5), 1)
  print *, count(k > 0, 1), all(k > -9, 1), any(k == 21, 2), minloc(a, 1), maxloc(k, 2, a < 3)
  print *, findloc(k, 21, 1, back=.true.), maxloc(a), minloc(k, k > 30), minloc(a(m:1:-1,3:), k(:,3:) > 4)
  y = sum(k, 1 + command_argument_count())
  print *, matmul(a, y), matmul(x, a), matmul(k(:5,:) > 20, y > 450)
  plain = a
  print *, minval(plain, 2, plain > 5), maxloc(plain, 2), matmul(plain, y)
  print *, sum(plain(:,n:2:-1), 1), matmul(plain(:,3), plain)
  columns = a
  y = matmul(x, columns) + sum(columns(2+command_argument_count():,:), 1)
  print *, y

  ! No element beats the identity.
  a = -1/zero
  a(1,1) = zero/zero
  a(:,2) = a(1,1)
  print *, maxloc(a), maxloc(a(:,2)), maxloc(a(:,:3), 1), maxval(a(:,:3), 1), minloc(0*k + huge(k))

  forall (j = 1:n) shifts(j) = j*j - 200
  by = shifts(15)
  b = cshift(plain + k, shifts, 1)
  k = cshift(cshift(cshift(cshift(cshift(cshift(k, by), 1, 2), by, 2), -by), 2), by, 2)
  print *, b(1,::7), b(m,::7), k(::9,3)
end program
