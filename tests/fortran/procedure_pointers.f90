! Procedure pointers: as variables, components, dummies and results, and to and from C.
module rules
  use iso_c_binding
  implicit none
  abstract interface
    pure real function unary(x)
      real, intent(in) :: x
    end function
    function ramp(n) result(values)
      integer, intent(in) :: n
      integer :: values(n)
    end function
    subroutine step(a, by)
      real, intent(inout) :: a(:)
      real, intent(in), optional :: by
    end subroutine
  end interface
  type rule
    character(6) :: name = 'none'
    procedure(unary), pointer, nopass :: f => null()
    procedure(step), pointer, nopass :: advance => null()
  end type
  procedure(unary), pointer :: current => null()
  integer :: calls = 0
contains
  pure real function square(x)
    real, intent(in) :: x
    square = x * x
  end function
  pure real function negate(x)
    real, intent(in) :: x
    negate = -x
  end function
  function upward(n) result(values)
    integer, intent(in) :: n
    integer :: values(n), i
    values = [(i, i = 1, n)]
  end function
  subroutine shift(a, by)
    real, intent(inout) :: a(:)
    real, intent(in), optional :: by
    calls = calls + 1
    a = cshift(a, 1)
    if (present(by)) a = a + by
  end subroutine
  function choose(name) result(f)
    character(*), intent(in) :: name
    procedure(unary), pointer :: f
    f => negate
    if (name == 'square') f => square
  end function
  subroutine point(p, f)
    procedure(unary), pointer, intent(out) :: p
    procedure(unary) :: f
    p => f
  end subroutine
  real function twice(f, x)
    procedure(unary) :: f
    real, intent(in) :: x
    twice = f(f(x))
  end function
  real(c_float) function half(x) bind(c)
    real(c_float), value :: x
    half = x / 2
  end function
end module

program procedure_pointers
  use rules
  implicit none
  type(rule) :: table(2)
  procedure(ramp), pointer :: numbers
  procedure(half), pointer :: from_c
  procedure(), pointer :: anything
  real, external, pointer :: old
  real :: a(9)
  integer :: i
!HPF$ DISTRIBUTE a(BLOCK)
  intrinsic sqrt

  print *, associated(current), associated(table(1)%f)
  current => choose('square')
  table = [rule('square', current, shift), rule('negate', negate, null())]
  print *, current(3.0), twice(current, 3.0), (table(i)%f(2.0), twice(table(i)%f, 2.0), i = 1, 2)
  print *, associated(current, square), associated(table(2)%f, current), associated(table(2)%advance)
  call point(current, negate)
  forall (i = 1:9) a(i) = current(real(i))
  call table(1)%advance(a)
  call table(1)%advance(by=0.5, a=a)
  numbers => upward
  old => sqrt
  print *, a, calls, numbers(3), old(16.0)
  call c_f_procpointer(fptr=from_c, cptr=c_funloc(half))
  anything => greet
  call anything(from_c(5.0))
  nullify (current)
  print *, associated(current)
contains
  subroutine greet(x)
    real :: x
    print *, x, calls
  end subroutine
end program
