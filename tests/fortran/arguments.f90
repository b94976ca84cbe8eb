! Every way of passing an argument: sections, components, optionals, values and procedures.
module passing
  implicit none
  type point
     real :: x
     character(3) :: tag
     complex(8) :: z
  end type
contains
  subroutine shaped(a, shift)
    real, intent(inout) :: a(0:)
    real, intent(in), optional :: shift(:)
    a(0) = a(0) + size(a) + ubound(a, 1)
    if (present(shift)) a = a + shift(:size(a))
  end subroutine

  subroutine forward(a, shift, held)
    real, intent(inout) :: a(:)
    real, optional :: shift(:)
    real, optional, allocatable :: held(:)
    call shaped(a(::2), shift)
    call shaped(a, held)
    call explicit(shift, 2)
  end subroutine

  subroutine explicit(a, n)
    integer, intent(in) :: n
    real, optional :: a(n)
    if (present(a)) a = -a
  end subroutine

  subroutine dense(a)
    real, contiguous, intent(inout) :: a(:, :)
    call explicit(a, size(a))
    print *, is_contiguous(a), shape(a)
  end subroutine

  subroutine tags(t, suffix)
    character(*), intent(inout) :: t(:)
    character(*), optional :: suffix
    t(size(t)) = 'end'
    if (present(suffix)) t(1)(len(t):) = suffix
  end subroutine

  subroutine rotate(z)
    complex(8) :: z(:)
    z = z*(0, 1)
  end subroutine

  integer function by_value(n, m, c)
    integer, value :: n
    integer, value, optional :: m
    character, value :: c
    n = n + ichar(c)
    if (present(m)) n = n*m
    by_value = n
  end function

  subroutine apply(f, g, x)
    interface
       real function f(x)
         real, intent(in) :: x
       end function
       function g(n)
         integer, intent(in) :: n
         character(n) :: g
       end function
    end interface
    optional :: g
    real :: x
    x = f(x)
    if (present(g)) print *, '<', g(4), '>'
  end subroutine

  function stars(n)
    integer, intent(in) :: n
    character(n) :: stars
    stars = repeat('*', n)
  end function

  real function half(x)
    real, intent(in) :: x
    half = x/2
  end function
end module

program arguments
  use passing
  implicit none
  real :: a(6), b(4, 3), x
  real, allocatable :: none(:), some(:)
  real, pointer :: xs(:)
  type(point), target :: p(3)
  integer :: i, n

  a = [(i, i=1, 6)]
  b = reshape([(i, i=1, 12)], [4, 3])
  p = [(point(i, 'abc', cmplx(i, -i, 8)), i=1, 3)]
  some = 100*a
  call forward(a)
  call forward(a(6:1:-1), held=none)
  call forward(b(2, :), b(3, :), some)
  call shaped(a, none)
  call dense(b(::2, 2:))
  print '(6f8.1)', a, b

  call shaped(p%x)
  call explicit(p(2:)%x, 2)
  xs => p%x
  call shaped(xs(3:1:-2))
  call explicit(xs, 3)
  call tags(p%tag, '!?')
  call tags(p(:2)%tag(1:2))
  call rotate(p%z)
  print '(f6.1,1x,a,2f6.1)', p

  n = 1
  print *, by_value(n, c='A'), by_value(n, 2, 'B'), n
  x = 9
  call apply(half, x=x)
  call apply(half, stars, x)
  print *, x
end program

