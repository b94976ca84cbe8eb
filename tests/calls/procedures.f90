! Dummy procedures, array functions, derived types and pointers around mapped data.
module kinds
  implicit none
  type grid
    integer :: n = 4, weights(3) = (/ 1, 2, 3 /)
  end type
  integer, pointer :: cursor
  integer, target :: first = 1, second = 2
contains
  subroutine apply(x, f)
    integer :: x(:), i
    interface
      integer function f(k)
        integer, intent(in) :: k
      end function
    end interface
    do i = 1, size(x)
      x(i) = f(x(i))
    end do
  end subroutine

  integer function square(k)
    integer, intent(in) :: k
    square = k*k
  end function

  function differences(x) result(d)
    integer, intent(in) :: x(:)
    integer :: d(size(x)-1)
    d = x(2:) - x(:size(x)-1)
  end function

  subroutine weigh(x, g, w)
    integer :: x(:), w(3)
    type(grid) :: g
    g%n = g%n + 1
    x(g%n) = sum(w)
    w(2) = 0
  end subroutine

  subroutine retarget(x, value)
    integer :: x(:), value
    cursor => second
    x(1) = value
  end subroutine

  subroutine reset(x, g)
    integer :: x(:)
    type(grid), intent(out) :: g
    x(2) = g%n
  end subroutine
end module

program procedures
  use kinds
  implicit none
  integer :: a(8), b(7), i
  type(grid) :: g
!HPF$ DISTRIBUTE (BLOCK) :: a, b
  forall (i = 1:8) a(i) = i
  call apply(a, square)
  b = differences(a)
  g%n = 2
  call weigh(a, g, g%weights)
  call weigh(b, g, g%weights)
  cursor => first
  call retarget(a, cursor)
  call reset(b, g)
  first = 5
  cursor => first
  cursor = 6
  a(first) = g%n
  print '(8i5)', a, b, g
end program
