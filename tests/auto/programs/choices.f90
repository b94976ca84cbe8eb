! No directive but one. Each family of arrays calls for another distribution.
module grids
  implicit none
  integer, parameter :: n = 40
  real(8) :: plate(n,n), old(0:n+1,0:n+1), &
             flow(3,n,n)
  real(8) :: edge(n), few(4,4)
end module

program choices
  use grids
  implicit none
  real(8), allocatable :: cube(:,:,:), wide(:,:,:), lu(:,:), lines(:,:)
  real(8) :: given(n,n), follower(n,n), noisy(n,n), shared(n,n), alias(n*n), total
  equivalence (shared, alias)
!HPF$ DISTRIBUTE given(CYCLIC(4),*)
  integer :: i, j, k, m, step
  m = 13
  allocate(cube(m,m,m), wide(m,m,m), lu(m,m), lines(m,m))
  old = 1; flow = 2; edge = 3; few = 4; cube = 5; wide = 6; lines = 7; given = 8; shared = 9
  forall (i = 1:m, j = 1:m) lu(i,j) = merge(20, mod(i*j, 5), i == j)
  follower = given + 1
  total = 0
  do step = 1, 2
    do j = 1, n
      do i = 1, n
        plate(i,j) = (old(i-1,j) + old(i,j+1) + flow(2,i,j)) / 3 + edge(i)
      end do
    end do
    old(1:n,1:n) = plate
    call sweeps(cube, wide, m)
    do j = 1, m
      do i = 2, m
        lines(i,j) = lines(i,j) - lines(i-1,j) / 2
      end do
    end do
    do j = 1, n
      do i = 1, n
        noisy(i,j) = i + j
        if (noisy(i,j) > 1000) print *, 'too large'
      end do
    end do
  end do
  do k = 1, m - 1
    do j = k + 1, m
      lu(k+1:m,j) = lu(k+1:m,j) - lu(k+1:m,k) * lu(k,j) / lu(k,k)
    end do
  end do
  print '(7f12.3)', sum(old), sum(cube), sum(lu), sum(lines), sum(follower), sum(noisy), alias(7)
end program

subroutine sweeps(a, b, m)
  implicit none
  integer :: m, i, j, k, next
  real(8) :: a(m,m,m), b(m,m,m)
  do k = 1, m
    do j = 1, m
      call line(a(:,j,k), b(:,j,k), m)
    end do
    do j = 1, m - 1
      next = j + 1
      a(:,next,k) = a(:,next,k) - a(:,j,k) / 4
    end do
  end do
  do k = 2, m
    do j = 1, m
      do i = 1, m
        a(i,j,k) = a(i,j,k) - a(i,j,k-1) / b(i,j,k)
      end do
    end do
  end do
end subroutine

subroutine line(x, y, m)
  implicit none
  integer :: m, i
  real(8) :: x(m), y(m)
  do i = 2, m
    x(i) = x(i) - x(i-1) / y(i)
  end do
end subroutine
