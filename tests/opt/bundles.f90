! Lines whose loops all take the same path go through them together, and others do not.
! PROCS: 1 3
! FLAGS: -O1 -Werror=replicated
! DUMP c: lane <= 3
program bundles
  implicit none
  integer, parameter :: n = 16, m = 43
  complex(8) :: a(0:n-1,m)
  real :: b(n,m), g(m,m), sums(0:m), t
  integer(8) :: state, h(n,m), total
  integer :: counts(0:6,m), i, j, k, span
!HPF$ DISTRIBUTE (*,BLOCK) :: a, b, g, h, counts

  forall (i = 0:n-1, j = 1:m) a(i,j) = cmplx(mod(i*j, 5), mod(i + j, 3), 8)
!HPF$ INDEPENDENT
  do j = 1, m
    call butterflies(a(:,j))
  end do
  print '(8f9.1)', a(:,1) + 0.5, a(:,m) + 0.5, sum(a*spread([(j, j = 1, m)], 1, n))

  total = 0
  counts = 0
  do j = 1, m
    state = 7*j
    do i = 1, n
      state = mod(48271*state, 2147483647_8)
      h(i,j) = state
      if (btest(state, 3)) total = total + state
      counts(mod(state, 7_8),j) = counts(mod(state, 7_8),j) + i
    end do
  end do
  print *, total, sum(h, 2), sum(counts, 2), state

  b = real(mod(h, 16_8))
  do j = 1, m
    span = 1
    do while (span < n)
      do k = 1, n, 2*span
        do i = k, k + span - 1
          if (b(i,j) > b(i+span,j)) b(i,j) = b(i,j) - b(i+span,j)
        end do
      end do
      span = 2*span
    end do
  end do
  print '(8f9.1)', sum(b, 2)

  do j = 1, m
    span = 1
    do while (span < mod(j, 9))
      do i = 1, n - span
        b(i,j) = b(i,j) + b(i+span,j)
      end do
      span = 2*span
    end do
  end do
  print '(8f9.1)', sum(b, 2)

  ! A NEW array with an element from before the loop.
  forall (i = 1:m, j = 1:m) g(i,j) = mod(3*i + 5*j, 11)
  sums(0) = 200
!HPF$ INDEPENDENT, NEW(sums, t)
  do j = 1, m
    t = 0
    do i = 1, m
      sums(i) = sums(i-1) + g(i,j)
      t = sums(i) - t
    end do
    g(1,j) = t
  end do
  print '(8f9.1)', g(1,:)
contains
  pure subroutine butterflies(x)
    complex(8), intent(inout) :: x(0:)
    complex(8) :: y(0:size(x)-1)
    integer :: half, k

    half = size(x)/2
    do while (half > 0)
      do k = 0, size(x) - 1, 2*half
        y(k:k+half-1) = x(k:k+half-1) + x(k+half:k+2*half-1)
        y(k+half:k+2*half-1) = (0, 1)*(x(k:k+half-1) - x(k+half:k+2*half-1))
      end do
      x = y
      half = half/2
    end do
  end subroutine butterflies
end program bundles
