! Functions whose results the caller shapes, elemental calls, and expressions as arguments.
module shaped
  implicit none
  integer :: width = 2
contains
  pure function outer(u, v)
    integer, intent(in) :: u(0:), v(:)
    integer :: outer(0:ubound(u, 1),size(v))
    outer = spread(u, 2, size(v))*spread(v, 1, size(u))
  end function outer

  function grid(sizes)
    integer, intent(in) :: sizes(0:1)
    integer :: grid(sizes(0),sizes(1)*width)
    grid = size(grid)
  end function grid

  function twice(s)
    character(*), intent(in) :: s
    character(2*len(s)) :: twice
    twice = s // s
  end function twice

  function letters(s, n)
    character(*), intent(in) :: s
    integer, intent(in) :: n
    character(n) :: letters(len_trim(s))
    integer :: i
    letters = [(repeat(s(i:i), n), i = 1, len_trim(s))]
  end function letters

  recursive function countdown(n) result(v)
    integer, intent(in) :: n
    integer :: v(n)
    if (n > 0) v = [n, countdown(n - 1)]
  end function countdown

  function tail(v)
    integer, target :: v(:)
    integer, pointer :: tail(:)
    tail => v(2:)
  end function tail

  function ramp(n)
    integer, intent(in) :: n
    integer :: ramp(n), i
    ramp = [(i, i = 1, n)]
  end function ramp

  elemental integer function add(a, b)
    integer, intent(in) :: a
    integer, intent(in), optional :: b
    add = a
    if (present(b)) add = a + b
  end function add

  elemental character(2) function tag(c)
    character, intent(in) :: c
    tag = '#' // c
  end function tag

  elemental subroutine copy(to, from)
    integer, intent(out) :: to
    integer, intent(in) :: from
    to = from
  end subroutine copy
end module shaped

program functions
  use shaped
  implicit none
  integer, target :: v(4)
  integer :: m(4,4)
  integer, pointer :: p(:)

  v = countdown(4)
  m = outer(v, v + 1)
  m = outer(m(:,1), m(2,:)) - m
  print *, m, shape(outer(v(:2), v)), grid([1, 2]), size(grid(v(2:3)))
  print *, twice(twice('ab')), len(twice('abc') // 'x'), letters('xy  ', 3), tag(['a', 'b'])
  p => tail(v)
  v(:3) = tail(v) + p
  print *, v, add(v, 1), add(2, v), sum(add(v, v(4:1:-1))), v(countdown(2))
  call copy(v, (v(4:1:-1)))
  call copy(m(1,:), v(2))
  call mvbits(v, 0, 2, m(2,:), 4)
  print *, v, m(:2,:)
  call show(v(countdown(3)), v*2)
  call through(ramp)
contains
  subroutine show(a, b)
    integer, intent(in) :: a(:)
    integer, intent(in) :: b(:)
    print *, lbound(a), add(a, b(:size(a)))
  end subroutine show

  subroutine through(f)
    procedure(ramp) :: f
    print *, f(3) + 1
  end subroutine through
end program functions
