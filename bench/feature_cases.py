"""The statements that bench/features times, and the program around them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Case:
    name: str
    statement: str
    serial: str = ""  # what gfortran runs instead, where it lacks HPF's library or directives


CASES = [
    Case("array statement", "c = a + 2*b"),
    Case("single precision", "f = g*(g*(g*(g + 2) + 3) + 4)/(1 + g)"),
    Case("complex", "z = w*(w + (0, 1))*a"),
    Case("vector functions", "c = exp(a)*sin(b)"),
    Case("WHERE", "where (a > b) c = a - b"),
    Case("FORALL", "forall (j = 1:n, i = 1:n) c(i,j) = a(i,j)*u(i) + j"),
    Case("MERGE", "c = merge(a, b, mask)"),
    Case("SUM", "s = sum(a)"),
    Case("SUM, DIM=1", "v = sum(a, 1)"),
    Case("SUM, DIM=2", "v = sum(a, 2)"),
    Case("PRODUCT", "s = product(1 + 1d-7*a)"),
    Case("MAXVAL", "s = maxval(a)"),
    Case("MINVAL, MASK", "s = minval(a, mask)"),
    Case("MAXLOC", "s = sum(maxloc(a))"),
    Case("MINLOC, DIM=1", "v = minloc(a, 1)"),
    Case("FINDLOC", "s = sum(findloc(x, x(n*n/2)))"),
    Case("COUNT", "s = count(mask)"),
    Case("ANY", "s = merge(1, 2, any(a > 2))"),
    Case("ANY, true early", "s = merge(1, 2, any(a > b))"),
    Case("ALL", "s = merge(1, 2, all(a < 2))"),
    Case("DOT_PRODUCT", "s = dot_product(x, x)"),
    Case("NORM2", "s = norm2(a)"),
    Case("MATMUL", "c = matmul(a, b)"),
    Case("MATMUL, matrix by vector", "v = matmul(a, u)"),
    Case("MATMUL, vector by matrix", "v = matmul(u, a)"),
    Case("TRANSPOSE", "c = transpose(a)"),
    Case("CSHIFT, DIM=1", "c = cshift(a, 1, 1)"),
    Case("CSHIFT, DIM=2", "c = cshift(a, n/3, 2)"),
    Case("EOSHIFT", "c = eoshift(a, -1, 0d0, 2)"),
    Case("SPREAD", "c = spread(u, 2, n)"),
    Case("RESHAPE", "c = reshape(x, [n, n])"),
    Case("PACK", "y(:selected) = pack(a, mask)"),
    Case("UNPACK", "c = unpack(x, mask, b)"),
    Case("gather", "y = x(order)"),
    Case("scatter", "y(order) = x"),
    Case("RANDOM_NUMBER", "call random_number(c)"),
    Case("SUM_PREFIX", "y = sum_prefix(x)",
         "s = 0; do i = 1, n*n; s = s + x(i); y(i) = s; end do; s = 0"),
    Case("SUM_PREFIX, DIM=2", "c = sum_prefix(a, dim=2)",
         "c(:,1) = a(:,1); do j = 2, n; c(:,j) = c(:,j-1) + a(:,j); end do"),
    Case("SUM_SCATTER", "v = sum_scatter(x, u, bin)",
         "v = u; do i = 1, n*n; v(bin(i)) = v(bin(i)) + x(i); end do"),
    Case("SORT_UP", "y = sort_up(x)", "call grade(x, places); y = x(places); places = 0"),
    Case("GRADE_UP", "places = grade_up(x, 1)", "call grade(x, places)"),
    Case("copy to (BLOCK,*)", "rows = a"),
    Case("copy to (CYCLIC,CYCLIC)", "dealt = a"),
    Case("REDISTRIBUTE and back", "\n".join([
        "!HPF$ REDISTRIBUTE moving(BLOCK,*)", "moving(1,1) = 1",
        "!HPF$ REDISTRIBUTE moving(*,BLOCK)", "moving(2,2) = 2"]),
        "work = moving; work(1,1) = 1; moving = work; moving(2,2) = 2"),
    Case("unformatted WRITE", "rewind (10); write (10) a"),
    Case("unformatted READ", "rewind (10); read (10) c"),
    Case("short records, WRITE", "rewind (10); do i = 1, n*n/16; write (10) i, x(i); end do"),
    Case("short records, READ", "rewind (10); do i = 1, n*n/16; read (10) j, y(i); end do"),
    Case("formatted WRITE", "rewind (11); write (11, '(4es20.12)') a(:,::32)"),
    Case("formatted READ", "rewind (11); read (11, *) c(:,::32)"),
]

PROGRAM = """\
program features
  {uses}
  implicit none
  real(8), allocatable, dimension(:,:) :: a, b, c, rows, dealt, moving, work
  real, allocatable, dimension(:,:) :: f, g
  complex(8), allocatable, dimension(:,:) :: z, w
  logical, allocatable :: mask(:,:)
  real(8), allocatable, dimension(:) :: u, v, x, y
  integer, allocatable, dimension(:) :: order, bin, places
!HPF$ DISTRIBUTE (*,BLOCK) :: a, b, c, f, g, z, w, mask, moving
!HPF$ DYNAMIC moving
!HPF$ DISTRIBUTE rows(BLOCK,*)
!HPF$ DISTRIBUTE dealt(CYCLIC,CYCLIC)
!HPF$ DISTRIBUTE (BLOCK) :: u, v, x, y, order, bin, places
  real(8) :: s, check, best
  integer(8) :: start, finish, rate
  integer :: n, selected, feature, batch, repeats, repeat, i, j
  character(8) :: word

  call get_command_argument(1, word)
  read (word, *) n
  allocate (a(n,n), b(n,n), c(n,n), rows(n,n), dealt(n,n), moving(n,n), f(n,n), g(n,n))
  allocate (z(n,n), w(n,n), mask(n,n), u(n), v(n), x(n*n), y(n*n))
  allocate (order(n*n), bin(n*n), places(n*n))
  call random_seed(size=j)
  call random_seed(put=[(7919*i, i = 1, j)])
  call random_number(a)
  call random_number(b)
  call random_number(u)
  call random_number(x)
  g = real(a)
  w = cmplx(a, b, 8)
  mask = a > b
  moving = b
  selected = count(mask)
  forall (i = 1:n*n) order(i) = 1 + int(mod(1000003_8*i, int(n*n, 8)))
  bin = 1 + int(n*x)
  open (10, status='scratch', form='unformatted')
  open (11, status='scratch')
  do feature = 1, {count}
    s = 0; c = 0; rows = 0; dealt = 0; f = 0; z = 0; v = 0; y = 0; places = 0
    repeats = 1
    best = huge(best)
    do batch = 0, 3
      call system_clock(start, rate)
      do repeat = 1, repeats
        select case (feature)
{cases}
        end select
      end do
      call system_clock(finish)
      best = min(best, real(finish - start, 8)/rate/repeats)
      repeats = 1 + int(0.005d0/max(best, 1d-7))
      if (batch == 0) check = s + sum(c*a) + sum(rows) + sum(dealt) + sum(real(f, 8)) &
           + sum(real(z)) + sum(v*u) + sum(y*x) + sum(places*x)
      if (best > 0.2d0) exit
    end do
    print *, best, check
  end do
contains
  ! A merge sort.
  subroutine grade(keys, sorted)
    real(8), intent(in) :: keys(:)
    integer, intent(out) :: sorted(:)
    integer, allocatable :: old(:)
    integer :: width, first, middle, last, left, right, k

    sorted = [(k, k = 1, size(keys))]
    width = 1
    do while (width < size(keys))
      old = sorted
      do first = 1, size(keys), 2*width
        middle = min(first + width - 1, size(keys))
        last = min(middle + width, size(keys))
        left = first
        right = middle + 1
        do k = first, last
          if (right > last) then
            sorted(k) = old(left); left = left + 1
          else if (left > middle) then
            sorted(k) = old(right); right = right + 1
          else if (keys(old(right)) < keys(old(left))) then
            sorted(k) = old(right); right = right + 1
          else
            sorted(k) = old(left); left = left + 1
          end if
        end do
      end do
      width = 2*width
    end do
  end subroutine grade
end program features
"""


def program(cases: list[Case], is_serial: bool) -> str:
    """It takes n, and prints for each case the seconds of one run and a checksum."""
    branches = [f"case ({number})\n{case.serial if is_serial and case.serial else case.statement}"
                for number, case in enumerate(cases, 1)]
    return PROGRAM.format(uses="" if is_serial else "use hpf_library", count=len(cases),
                          cases="\n".join(branches))
