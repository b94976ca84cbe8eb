! Internal procedures see the variables of their host's own call.
program internal
  implicit none
  real :: a(5)
  integer :: calls

  calls = 0
  a = [1, 2, 3, 4, 5]
  print *, depth_sum(3)
  call outer(a(::2), 2, 'word')
  print *, a, calls
contains
  integer function depth_sum(n)
    integer :: n
    integer, external :: nested
    calls = calls + 1
    depth_sum = nested(n)
  end function

  subroutine outer(x, n, text)
    real :: x(:)
    integer :: n
    character(*) :: text
    interface
       subroutine host(x, n, text)
         real :: x(:)
         integer :: n
         character(*) :: text
       end subroutine
    end interface
    call host(x, n, text)
  end subroutine
end program

recursive integer function nested(n) result(total)
  integer :: n, own(n), i
  do i = 1, n
     own(i) = n
  end do
  total = 0
  if (n > 0) call descend(2)
contains
  recursive subroutine descend(times)
    integer :: times
    total = total + nested(n - 1) + sum(own)
    if (times > 1) call descend(times - 1)
  end subroutine
end function

subroutine host(x, n, text)
  real :: x(:)
  integer :: n, k
  character(*) :: text
  real :: scale(n)
  scale = 10
  do k = 1, n
     call twice(step)
  end do
contains
  subroutine step
    x(k) = x(k)*scale(k) + len(text) + size(x)
  end subroutine
end subroutine

subroutine twice(action)
  external :: action
  call action
  call action
end subroutine
