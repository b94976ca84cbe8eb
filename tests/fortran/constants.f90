! Named constants, initial values and default initialisation.
program constants
  use, intrinsic :: iso_fortran_env, only: int64, real64, output_unit
  implicit none
  integer :: i
  integer, parameter :: squares(0:4) = [(i * i, i = 0, 4)], n = squares(2) + size(squares)
  integer, parameter :: grid(2, 3) = reshape([1, 2, 3, 4, 5, 6], [2, 3]), odd(*) = grid(1, :)
  character(*), parameter :: greeting = 'hello' // achar(33), days(2) = ['mon', 'tue']
  character(4), parameter :: padded(2) = [character(2) :: 'a', 'bcd']
  real(real64), parameter :: pi = 4 * atan(1.0_real64)
  complex, parameter :: z = (1, 2.5)
  integer(int64), parameter :: big = 2_int64**40
  enum, bind(c)
    enumerator :: red, green = 5, blue
  end enum
  type inner
    integer :: counts(2, 2) = reshape([1, 2, 3, 4], [2, 2])
    character(3) :: tag = 'ab'
    integer, pointer :: link => null()
  end type
  type outer
    type(inner) :: part
    real :: weight = 1.5
  end type
  type(outer), parameter :: heavy = outer(inner(tag='xyz'), 9.0)
  type(outer) :: saved(2), given = heavy, partly
  type(outer), allocatable :: made(:)
  real :: sized(n) = 2
  type point
    integer :: x, y
  end type
  type(point) :: points(2)
  data points(1), points(2)%x, points(2)%y /point(1, 2), 3, 4/

  write (output_unit, *) squares, n, grid(2, :), odd, greeting, len(greeting), days(2)(2:), padded
  print *, pi, z, big, -2147483647 - 1, red, green, blue, sum(sized), points
  allocate (made(2))
  print *, saved(2)%part%counts, given%part%tag, given%weight, made%weight, heavy%part%counts(2, 1)
  partly%weight = 7
  call fresh(partly)
  call fresh(partly)
contains
  subroutine fresh(out)
    type(outer), intent(out) :: out
    type(outer) :: local
    print *, out%weight, local%weight, local%part%tag, associated(local%part%link)
    out%weight = 0
    local%weight = 0
  end subroutine
end program
