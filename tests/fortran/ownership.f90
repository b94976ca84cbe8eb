! Allocatable variables and components are copied deeply and freed once, and nothing leaks.
! FLAGS: -O1 -fsanitize=address
! The sanitizer would count what the plug-ins of MPI's hwloc keep.
! ENV: HWLOC_PLUGINS_PATH=none
module shapes
  implicit none
  type row
     integer, allocatable :: values(:)
     character(:), allocatable :: name
  end type
  type table
     type(row), allocatable :: rows(:)
     type(row) :: heading(2)
     real, allocatable :: weight
  end type
contains
  function make_row(n) result(r)
    integer, intent(in) :: n
    type(row) :: r
    integer :: i
    r%values = [(i, i=1, n)]
    r%name = repeat('r', n)
  end function

  function make_rows(n) result(rows)
    integer, intent(in) :: n
    type(row), allocatable :: rows(:)
    integer :: i
    allocate (rows(n))
    do i = 1, n
       rows(i) = make_row(i)
    end do
  end function

  function greeting(who)
    character(*), intent(in) :: who
    character(:), allocatable :: greeting
    greeting = 'hello '//who
  end function

  subroutine reset(t, list)
    type(table), intent(out) :: t
    integer, allocatable, intent(out) :: list(:)
    print *, allocated(t%rows), allocated(t%heading(2)%values), allocated(list)
  end subroutine

  recursive integer function total(t, depth) result(s)
    type(table), intent(in) :: t
    integer, intent(in) :: depth
    type(table) :: own
    type(row) :: scratch(depth)
    own = t
    own%rows(2)%values = own%rows(2)%values*2
    s = sum(own%rows(2)%values)
    if (depth == 0) return
    scratch = own%rows(3)
    s = s + total(own, depth - 1) + size(scratch(depth)%values)
  end function

  subroutine run
    type(table) :: a, b
    type(table), pointer :: p
    type(row), allocatable :: moved(:)
    integer, allocatable :: list(:)
    character(:), allocatable :: text
    integer :: status

    a%rows = make_rows(3)
    a%heading(2) = row([7, 8], 'head')
    a%weight = 2.5
    b = a
    b = b
    a%rows(2)%values(1) = -1
    a%rows(1) = a%rows(3)
    a%rows(3)%name = a%rows(3)%name(2:)//'x'
    print *, b%rows(2)%values, a%rows(1)%values, a%rows(3)%name, b%heading(2)%name, b%weight
    print *, total(b, 3)
    call move_alloc(a%rows, moved)
    print *, allocated(a%rows), size(moved), len(moved(3)%name)
    list = [1, 2]
    call reset(b, list)
    allocate (p)
    p = a
    deallocate (p)
    text = greeting('you')
    text = greeting(text)
    print *, text, len(text)
    deallocate (list, stat=status)
    print *, status
    allocate (moved(2), stat=status)
    print *, status /= 0
  end subroutine
end module

program ownership
  use shapes
  call run
end program
