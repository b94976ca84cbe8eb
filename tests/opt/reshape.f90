! Loops over neighbourhoods, and loops that were unrolled by hand.
! PROCS: 1 4
! FLAGS: -O1 -Werror=replicated
! DUMP cp: kernel at line 18: vectors along x
! DUMP cp: kernel at line 23: vectors along x
! DUMP-NOT cp: mod 3
program reshape
  implicit none
  integer, allocatable :: a(:,:), b(:,:), x(:), y(:)
!HPF$ DISTRIBUTE (BLOCK,BLOCK) :: a, b
!HPF$ DISTRIBUTE (BLOCK) :: x, y
  integer :: w(-2:2,-1:1), n, i, j, k, l, s

  n = 23 + command_argument_count()
  allocate(a(n,n), b(n,n), x(n), y(n))
  forall (i = 1:n, j = 1:n) a(i,j) = mod(i*i + 3*j, 19)
  forall (i = -2:2, j = -1:1) w(i,j) = i + 7*j
  do j = 2, n - 1
    do i = 3, n - 2
      b(i,j) = sum(w*a(i-2:i+2,j-1:j+1))
    end do
  end do
  do j = 1, n
    do i = 1, n
      s = 0
      do l = max(2, j - 1), min(n - 1, j + 1)
        do k = max(i - 3, 3), min(n - 2, i + 1)
          s = 2*s + b(k,l)
        end do
      end do
      a(i,j) = s + l
    end do
  end do
  print *, sum(mod(a, 1000)), a(1,1), a(n,n), a(12,12)

  forall (i = 1:n) x(i) = i*i
  y = 1
  do i = 2, n - 4, 3
    y(i) = y(i) + 2*x(i)
    y(i+1) = y(i+1) + 2*x(i+1)
    y(i+2) = y(i+2) + 2*x(i+2)
  end do
  print *, y, i
  call round_by_adding(n / 10)
contains
  subroutine round_by_adding(times)
    integer, intent(in) :: times
    double precision :: t, big(2)

    big = 1.5d0 * 2d0**52
    do i = 1, n
      t = x(i) / 3d0
      do k = 1, times
        t = (t + big(k)) - big(k)
      end do
      y(i) = int(3*t)
    end do
    print *, y
  end subroutine
end program
