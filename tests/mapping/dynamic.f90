! REDISTRIBUTE and REALIGN keep the values, and take the aligned arrays along.
! PROCS: 1 3 4
! FLAGS: -O1 -Werror=replicated
module shared_grid
  implicit none
  integer, parameter :: n = 13
  integer :: kept(n,n), row(0:n-1)
!HPF$ TEMPLATE, DYNAMIC, DISTRIBUTE (BLOCK,*) :: grid(n,2*n)
!HPF$ ALIGN kept(i,j) WITH grid(j,2*i)
!HPF$ ALIGN row(i) WITH grid(n-i,*)
!HPF$ RANGE grid (BLOCK,*), (ALL,CYCLIC())
contains
  subroutine turn(width)
    integer, intent(in) :: width
    integer :: local(n,n)
!HPF$ ALIGN WITH kept :: local
    local = 2*kept
!HPF$ REDISTRIBUTE grid(*,CYCLIC(width))
    kept = kept + local
  end subroutine

  ! The caller's array is back in its place afterwards.
  recursive subroutine shuffle(x, depth)
    integer, intent(inout) :: x(0:,:)
    integer, intent(in) :: depth
    integer :: y(0:size(x,1)-1,size(x,2))
!HPF$ DISTRIBUTE (BLOCK,*), DYNAMIC :: x
!HPF$ ALIGN WITH x :: y
    y = x + depth
!HPF$ REDISTRIBUTE (*,BLOCK) :: x
    x(1:,:) = y(1:,:) - x(:ubound(x,1)-1,:)
    if (depth > 1) call shuffle(x(:,2:), depth - 1)
  end subroutine

  subroutine inherited(x, maybe)
    integer :: x(:)
    integer, optional :: maybe(:)
!HPF$ INHERIT x, maybe
!HPF$ DYNAMIC x, maybe
!HPF$ REDISTRIBUTE (CYCLIC) :: x, maybe
    x = x + 1
  end subroutine
end module

program dynamic
  use shared_grid
  implicit none
  type point
    real :: x
    integer(1) :: tag
  end type
  integer :: i, j, step, sizes(3), plain(n,n)
  integer(8) :: owners(n)
  integer, allocatable :: a(:,:,:), b(:,:), free(:), never(:)
  type(point) :: points(n)
  character(3) :: words(n)
  character(3*n) :: text
!HPF$ PROCESSORS p(3), q(2,2)
!HPF$ DYNAMIC a, b, free, never, points, words
!HPF$ DISTRIBUTE a(*,*,BLOCK)
!HPF$ ALIGN b(i,j) WITH a(1,i,j)
!HPF$ DISTRIBUTE (BLOCK) :: points, words
!HPF$ ASYNCID moving

  forall (i = 1:n, j = 1:n) kept(i,j) = i + n*j
  forall (i = 0:n-1) row(i) = i*i
  call turn(3)
  call show('template')
!HPF$ REDISTRIBUTE grid(MULTI,MULTI)
  call shuffle(kept, 3)
  call shuffle(kept(2:n:3,n:1:-2), 2)
  plain = kept
  call shuffle(plain, 2)
  call inherited(row)
  call inherited(kept(3,:), row)
  kept = kept + plain
  call show('dummies')

  allocate (a(2,n,-1:n-2), b(n,-1:n-2), free(n))
  forall (i = 1:n, j = -1:n-2) a(:,i,j) = i*j
  b = a(1,:,:) + 1
  free = b(:,3)
  do i = 1, n
    points(i) = point(i, i)
  end do
  text = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLM'
  read (text, '(13a3)') words
  do step = 1, 5
    sizes = [step, 0, n - step]
    owners = [(1 + mod(i*step, 3), i = 1, n)]
    select case (step)
    case (1)
!HPF$ REDISTRIBUTE a(*,GEN_BLOCK(sizes),*) ONTO p
!HPF$ REALIGN free(i) WITH b(n+1-i,*)
    case (2)
!HPF$ ASYNC (ID=moving), NOBUFFER REDISTRIBUTE a(BLOCK,*,INDIRECT(owners))
!HPF$ ASYNCWAIT (ID=moving)
    case (3)
!HPF$ REDISTRIBUTE a(*,BLOCK,CYCLIC(2)) ONTO q
!HPF$ REALIGN (j,i) WITH a(*,j,i) :: b
!HPF$ REDISTRIBUTE (GEN_BLOCK((/ 2, 9, 2 /))) :: points, words, never
    case (4)
!HPF$ REDISTRIBUTE a(*,*,BLOCK) ONTO q(2,:)
!HPF$ REALIGN free(*) WITH kept(*,*)
!HPF$ REDISTRIBUTE words(CYCLIC) ONTO p(3:1:-2)
    case default
!HPF$ REDISTRIBUTE a(*,*,*)
!HPF$ REDISTRIBUTE free(BLOCK(n))
    end select
    a(2,2:,:) = a(2,:n-1,:) + b(2:,:)
    b(:,0:) = b(:,0:) + a(2,:,:n-3)
    free = free + b(:,step)
    print *, sum(a), sum(b), sum(free), a(2,n,step), points(step*2), words(n-step)
  end do
contains
  subroutine show(label)
    character(*) :: label
    print *, label, sum(kept), kept(n,2), kept(5,n), row(n-1), sum(row)
  end subroutine
end program
