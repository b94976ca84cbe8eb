module vectors
  use precision, only: wp => dp
  implicit none
  private
  public :: vector, operator(+), operator(.dot.), operator(==), assignment(=), abs, scaled

  type vector
    real(wp) :: x = 0, y = 0
  end type

  interface vector
    module procedure diagonal
  end interface
  interface operator(+)
    module procedure add
  end interface
  interface operator(.dot.)
    module procedure dot
  end interface
  interface operator(.eq.)
    module procedure same
  end interface
  interface assignment(=)
    module procedure from_integer
  end interface
  interface abs
    module procedure length
  end interface
contains
  type(vector) function diagonal(n)
    integer, intent(in) :: n
    diagonal = vector(real(n, wp), real(n, wp))
  end function

  elemental type(vector) function add(a, b)
    type(vector), intent(in) :: a, b
    add = vector(y=a%y + b%y, x=a%x + b%x)
  end function

  real(wp) function dot(a, b)
    type(vector), intent(in) :: a, b
    dot = a%x * b%x + a%y * b%y
  end function

  logical function same(a, b)
    type(vector), intent(in) :: a, b
    same = a%x == b%x .and. a%y == b%y
  end function

  elemental subroutine from_integer(v, n)
    type(vector), intent(out) :: v
    integer, intent(in) :: n
    v%x = n
  end subroutine

  real(wp) function length(v)
    type(vector), intent(in) :: v
    length = sqrt(v .dot. v)
  end function

  function scaled(v, by, plus) result(w)
    type(vector), intent(in) :: v
    real(wp), intent(in), optional :: by, plus
    type(vector) :: w
    w = v
    if (present(by)) w = vector(w%x * by, w%y * by)
    if (present(plus)) w = w + vector(plus, plus)
  end function
end module
