! Pointwise kernels join short rows, but only whole ones. A random branch goes.
! PROCS: 1 3
! FLAGS: -Werror=replicated
! DUMP c: row_end +=
program short_rows
  implicit none
  real(8), allocatable :: a(:,:,:), b(:,:,:), wide(:,:,:)
  real, allocatable :: r(:,:), s(:,:)
  integer, allocatable :: spin(:,:)
!HPF$ DISTRIBUTE (*,BLOCK,BLOCK) :: a, b, wide
!HPF$ DISTRIBUTE (*,BLOCK) :: r, s, spin
  integer :: m, n, i, j, k, step, flips

  do m = 1, 16, 3
    n = 11 + command_argument_count()
    allocate(a(m,n,n), b(m,n,n), wide(0:m,n,n), r(m,n), s(m,n))
    forall (i = 1:m, j = 1:n, k = 1:n) a(i,j,k) = mod(i + j*j + 3*k, 7)
    forall (i = 1:m, j = 1:n) r(i,j) = mod(i*j, 5)
    b = 1; wide = 2; s = 3
    print *, sum(a), maxloc(a)
    do step = 1, 3
      b = b + 2*a
      a = b - a
    end do
    print *, sum(a*b)
    wide(1:,:,:) = wide(1:,:,:) + a
    print *, sum(wide)
    b(2:,:,:) = 0
    print *, sum(b)
    a(:,2:n-1,:) = -a(:,2:n-1,:)
    where (r > 1) s = s*r
    print *, sum(a), sum(s), count(a > 9)
    deallocate(a, b, wide, r, s)
  end do

  allocate(spin(n,n), r(n,n))
  forall (i = 1:n, j = 1:n) r(i,j) = mod(i*i + 5*j, 7) - 3
  spin = 1; flips = 0
  do j = 1, n
    do i = 1 + mod(j*j, 3), n
      if (r(i,j)*spin(n+1-i,j) < 0.5*spin(i,j)) then
        spin(i,j) = 1 - 3*spin(i,j)
        flips = flips + spin(i,j)
      end if
    end do
  end do
  print *, flips, sum(spin)
end program
