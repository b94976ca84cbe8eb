! Arrays with bounds and sizes past 2**31. Only a few of their elements are ever touched.
! PROCS: 1 2
program wide_bounds
  implicit none
  integer(8) :: n, i
  integer(1), allocatable, target :: long(:)
  integer(1), allocatable :: spread_out(:), square(:, :)
  integer(1), pointer :: tail(:)
  integer, allocatable :: far(:), copy(:), dealt(:)
!HPF$ DISTRIBUTE (BLOCK) :: spread_out, dealt

  n = 2_8**31 + 10 + command_argument_count()
  allocate (long(n), spread_out(n), square(50000, 50000), far(n:n + 9), dealt(n:n + 9))
  long(n - 3:) = [1_1, 2_1, 3_1, 4_1]
  spread_out(n - 3:) = long(n - 3:)
  square(50000, 50000) = 9
  tail => long(5:)
  print *, size(long, kind=8), ubound(spread_out, kind=8), size(square, kind=8), size(tail, kind=8)
  print *, spread_out(n - 3:), sum(spread_out(n - 5:)), square(50000, 50000)
  call show(long)
  far = [(int(i - n), i = n, n + 9)]
  copy = far
  dealt = cshift(far, 3)
  dealt(n + 1:) = dealt(:n + 8) + far(n + 1:)
  print *, lbound(copy, kind=8), copy, dealt, sum(dealt), maxloc(dealt), pack(far, far > 6)
contains
  subroutine show(a)
    integer(1), intent(in) :: a(:)
    print *, size(a, kind=8), a(size(a, kind=8) - 3:)
  end subroutine
end program
