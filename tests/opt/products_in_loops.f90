! Loops that spell out a product of matrices call the runtime's, and loops that nearly do so do not.
! PROCS: 1 4
! FLAGS: -O1 -Werror=replicated
! DUMP c: rt_product_if_large
program products_in_loops
  implicit none
  integer, parameter :: m = 131, n = 75, l = 37
  real(8) :: a(m,l), b(l,n), c(m,n), at(l,m), bt(n,l), s
  real :: x(0:m,l), y(l,n), z(0:m,n)
!HPF$ DISTRIBUTE (BLOCK,BLOCK) :: a, b, c, bt, x, z
  integer :: i, j, k

  forall (i = 1:m, k = 1:l) a(i,k) = mod(i*k + i, 7) - 3
  forall (k = 1:l, j = 1:n) b(k,j) = mod(j*k + 2*k, 5) - 1
  at = transpose(a)
  bt = transpose(b)
  x(0,:) = 1
  x(1:,:) = real(a)
  y = real(b)
  z = 1
  do j = 1, n
    do i = 1, m
      s = 2
      do k = 1, l
        s = s + a(i,k)*b(k,j)
      end do
      c(i,j) = s
    end do
  end do
  call show
  do j = 2, n - 1
    do k = 3, l
      do i = 4, m - 2
        c(i,j) = c(i,j) - 0.5d0*bt(j+1,k-2)*a(i-3,k)
      end do
    end do
  end do
  call show
  do j = 1, n
    do i = 1, m
      do k = 1, l
        c(i,j) = at(k,i)*b(k,j) + c(i,j)
      end do
    end do
  end do
  call show
  do j = 1, n
    do i = j, m
      do k = 1, l
        c(i,j) = c(i,j) + a(i,k)*b(k,j)
      end do
    end do
  end do
  call show
  do j = 1, n
    do i = 1, m
      do k = 1, min(j, l)
        c(i,j) = c(i,j) + a(i,k)*b(k,j)
      end do
    end do
  end do
  call show
  do j = 1, n
    do k = 1, l
      do i = 0, m
        z(i,j) = z(i,j) + x(i,k)*(2*y(k,j))
      end do
    end do
  end do
  c = z(1:,:) + 3*z(:m-1,:)
  call show
contains
  subroutine show
    print '(f20.2)', sum(c*spread([(i, i = 1, m)], 2, n)*spread([(j, j = 1, n)], 1, m))
  end subroutine show
end program products_in_loops
