! The argument chooses a fault. With none, the program is valid.
program bounds
  implicit none
  type box
    integer, allocatable :: cells(:)
  end type
  integer :: n, i, j, fault, small(5), index(12), p(12)
  real :: a(12,8), b(12,8), v(12), w(12)
  real, allocatable :: late(:)
  real, pointer :: far(:) => null()
  character(8) :: text
  type(box) :: boxes(2)
!HPF$ DISTRIBUTE (BLOCK,BLOCK) :: a, b
!HPF$ DISTRIBUTE (BLOCK) :: v, w, late, index
  call get_command_argument(1, text)
  read (text, '(i8)') fault
  n = 12
  a = 1; b = 2; v = 3; w = 4; small = 5
  allocate(boxes(2)%cells(3))
  forall (i = 1:n) index(i) = n + 1 - i
  p = [(i, i = 1, n)]
  if (fault == 4) index(11) = 99
  if (fault == 14) p(3) = 0

  do j = 1, 8
    do i = 1, n - 1 + is(1)
      a(i,j) = b(i+1,j)                                   ! stencil
    end do
  end do
  do j = 8, 2 - is(2), -1
    a(:,j) = a(:,j) + b(:,j-1)                            ! downwards
  end do
  do i = 1, 5 + is(3)
    small(i) = i                                          ! replicated
  end do
  do i = 1, n
    v(i) = w(index(i))                                    ! indirect
  end do
  if (fault == 5) late = late + 1                         ! unallocated
  call shift(v, n, is(6))
  do i = 1, n
    if (w(i) < 0 .or. fault == 7) v(i) = w(i+1)           ! conditional
  end do
  do i = 1, n
    v(i) = v(i) + w(mod(i, n + is(8)) + 1)                ! periodic
  end do
  v(1:n:2) = w(2+is(9):n+is(9):2)                         ! section
  if (fault == 10) far(1) = 0                             ! pointer
  boxes(2)%cells(3 + is(11)) = 1                          ! component
  text(2:8+is(12)) = 'x'                                  ! substring
  print '(a)', 'so far so good'
  print '(5i2)', (small(i), i = 1, 5 + is(13))            ! output
  do i = 1, n
    v(i) = v(i) + w(p(i))                                 ! table
  end do
  call maybe(0)
  do i = 1, n
    if (i < n .and. v(min(i+1, n)) > 0) w(i) = merge(v(i+1), 0.0, i < n)
  end do
  v = eoshift(v, 1) + cshift(w, -1)
  print '(2f8.1)', sum(a), sum(v)
contains
  pure integer function is(number)
    integer, intent(in) :: number
    is = merge(1, 0, fault == number)
  end function
  subroutine maybe(m, x)
    integer :: m, k
    real, optional :: x(:)
    do k = 1, m
      x(k) = late(k)
    end do
  end subroutine
end program

subroutine shift(line, m, by)
  integer :: m, by, k
  real :: line(0:m-1)
  do k = 0, m - 1
    line(k-by) = 2                                        ! inlined
  end do
end subroutine
