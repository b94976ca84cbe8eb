! Scratch that is private only for some sizes, which change: in a module, with sizes from a module
! and from dummies, and in a local array that lives through a change or ends before it.
! PROCS: 1 3 4
! FLAGS: -O0 -Werror=replicated
module lines
  implicit none
  integer, parameter :: n = 14
  integer :: u(n,n,n), work(n), plane(n,n), filled, used
!HPF$ DISTRIBUTE u(*,BLOCK,BLOCK)
contains
  subroutine with_module_sizes
    integer :: i, j, k
    do k = 1, n
      do j = 1, n
        do i = 1, filled
          work(i) = u(i,j,k) + k
        end do
        do i = 2, used
          u(i,j,k) = mod(u(i-1,j,k) + work(i), 101)
        end do
      end do
    end do
  end subroutine

  subroutine with_dummies(a, b)
    integer :: a, b, i, j, k
    do k = 1, n
      do j = 1, n
        do i = 1, a
          plane(i,j) = u(i,j,k) + j
        end do
      end do
      do j = 1, n
        do i = 1, b
          u(i,j,k) = mod(3 * u(i,j,k) + plane(i,j), 103)
        end do
      end do
    end do
  end subroutine

  subroutine with_local(a, b, times)
    integer :: a, b, times, own(n), i, j, k, t
    do t = 0, times - 1
      do k = 1, n
        do j = 1, n
          do i = 1, a - 4 * t
            own(i) = u(i,j,k) + j
          end do
          do i = 1, b
            u(i,j,k) = mod(5 * u(i,j,k) + own(i), 107)
          end do
        end do
      end do
    end do
  end subroutine
end module

program changing_scratch
  use lines
  implicit none
  integer :: i, j, k, round

  forall (i = 1:n, j = 1:n, k = 1:n) u(i,j,k) = mod(i + 3 * j * k, 17)
  do round = 0, 2
    filled = n - 5 * mod(round, 2)
    used = n - round
    call with_module_sizes
    call with_dummies(filled, used)
    call with_local(n, used, 1 + round)
    print '(i0)', sum(u), u(n-2,3,5)
  end do
end program
