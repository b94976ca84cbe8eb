! Time loops whose stencils run several steps at a time. HPF_GRAIN forces that on small tiles.
! PROCS: 1 2 4
! FLAGS: -Werror=replicated -O1
! ENV: HPF_GRAIN=3
! DUMP cp: steps.f90:34 on b: 2 nests, 2 groups, several steps at a time
! DUMP cp: steps.f90:44 on b: 2 nests, 2 groups, several steps at a time
! DUMP cp: steps.f90:60 on p: 2 nests, 2 groups, several steps at a time
! DUMP cp: steps.f90:72 on b: 3 nests, 3 groups, several steps at a time
module clock
  integer :: now = 0
contains
  pure integer function phase(i)
    integer, intent(in) :: i
    integer :: k
    phase = 0
    do k = 1, i
      if (mod(k, 3) == 0) phase = phase + now
    end do
  end function
end module
program steps
  use clock
  implicit none
  integer, parameter :: n = 45, m = 61
  integer :: a(n, m), b(n, m), p(9, 40, 44), q(9, 40, 44), i, j, k, it, t, total, most, kept(30)
!HPF$ DISTRIBUTE a(BLOCK, BLOCK)
!HPF$ ALIGN WITH a :: b
!HPF$ DISTRIBUTE (*, BLOCK, BLOCK) :: p, q
  forall (i = 1:n, j = 1:m) a(i, j) = mod(i * j + 3 * i, 23)
  forall (i = 1:9, j = 1:40, k = 1:44) q(i, j, k) = mod(i * k + 5 * j, 19)
  b = 0; p = 1; t = 5; kept = 0; total = 7
  do it = 40, 2, -2  ! scalars that change before and after the loops
    t = mod(3 * t + it, 17)
    b(2:n - 1, 3:m - 1) = mod(a(1:n - 2, 3:m - 1) + t * a(3:n, 1:m - 3) + 3 * a(2:n - 1, 4:m), 101)
    a(:, 1:m - 1) = mod(a(:, 1:m - 1) + b(:, 2:m) + it, 103)
    t = t + 1
  end do
  print *, it, t, sum(a), sum(b * a)

  do it = 1, 30  ! reductions, output, and tests that need the arrays or leave
    most = -5
    print *, 'before', it, t, total
    t = t + it
    do j = 2, m - 1
      do i = 1, n
        b(i, j) = mod(a(i, j - 1) + 2 * a(i, j + 1) + t, 97)
        total = total + b(i, j)
        most = max(most, -b(i, j) - it)
      end do
    end do
    a(:, 2:) = b(:, 2:) + b(:, :m - 1)
    kept(it) = most + t
    if (mod(it, 11) == 0) a(7, 9) = a(20, 31) + total
    if (t > 400) exit
  end do
  print *, it, t, total, most, kept, sum(a)

  do while (t > 0)  ! a test at the top
    t = t - 37
    p(:, 2:, 2:) = mod(p(:, 2:, 2:) + q(:, :39, 2:) + 2 * q(:, 2:, :43) + abs(t), 113)
    q(:, :38, :43) = mod(q(:, :38, :43) + p(:, 3:, :43) + 3 * p(:, :38, 2:), 127)
  end do
  print *, t, sum(p * q)

  it = 0  ! periodic ends, in a loop of jumps
10 it = it + 1
  if (it > 4) then
    t = 2 * it
  else
    t = 1
  end if
  b = mod(cshift(a, 1, 1) + t * cshift(a, -1, 2), 107)
  a(2:, :) = mod(b(2:, :) + b(:n - 1, :), 109)
  a(:, 1) = a(:, m - 1)
  if (it < 11) go to 10
  print *, sum(a), sum(a * b)

  do it = 1, 9  ! moving bounds, a function that reads a changing scalar, a result fed back
    b(:, it:m - 1) = mod(a(:, it + 1:) + 1, 31)
    a(:, 2:) = b(:, :m - 1) + a(:, 2:)
  end do
  do it = 1, 9
    now = now + it
    forall (i = 1:n, j = 1:m - 1) b(i, j) = mod(a(i, j + 1) + phase(i), 37)
    a(:, 2:) = b(:, :m - 1) + b(:, 2:)
  end do
  do it = 1, 9
    b(:, 2:) = mod(a(:, :m - 1) + t, 41)
    a(:, 2:) = b(:, :m - 1) + b(:, 2:)
    t = mod(sum(a), 13)
  end do
  print '(45i4)', a, b
end program
