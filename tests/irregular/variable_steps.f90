! INDEPENDENT loops whose step is a variable, up and down.
! PROCS: 1 3
! FLAGS: -Werror=replicated -O1
program variable_steps
  implicit none
  integer, parameter :: n = 64
  integer :: a(0:n-1), u(17,17), i, j, span, low, high
!HPF$ DISTRIBUTE a(BLOCK)
!HPF$ DISTRIBUTE u(*,BLOCK)

  forall (i = 0:n-1) a(i) = mod(i * i, 7)
  forall (i = 1:17, j = 1:17) u(i,j) = mod(i * j, 13)
  span = 1
  do while (span < n)
!HPF$ INDEPENDENT, NEW(j, low, high)
    do i = 0, n - 1, 2 * span
      do j = i, i + span - 1
        low = a(j)
        high = a(j + span)
        a(j) = low + high
        a(j + span) = low - high
      end do
    end do
    span = 2 * span
  end do
  print '(16i5)', a, i
  do while (span > 1)
    span = span / 2
!HPF$ INDEPENDENT, NEW(i)
    do j = 17 - span, 1 + span, -2 * span
      do i = 1 + span, 17 - span, 2 * span
        u(i,j) = u(i-span,j-span) + u(i+span,j+span) - u(i-span,j+span)
      end do
    end do
    print *, j
  end do
  print '(17i5)', u
  call wide_spans(span)
contains
  ! The distance between the bounds does not fit the index's kind.
  subroutine wide_spans(one)
    integer, intent(in) :: one
    integer :: w(-100:100), k
!HPF$ DISTRIBUTE w(BLOCK)
    integer(1) :: small, top

    w = 0
    top = int(100 * one, 1)
!HPF$ INDEPENDENT
    do small = -top, top, int(one, 1)
      w(small) = small + 200
    end do
    print *, sum(w), small, sum(w(-top:top))
!HPF$ INDEPENDENT
    do i = -2000000000, 2000000000, 100000000 * one
      w(i / 100000000) = 1
    end do
    print *, sum(w), i
    k = 0
    do small = -top, top, 2_1
      w(small) = k
      k = k + 1
    end do
    print *, sum(w), k
  end subroutine
end program variable_steps
